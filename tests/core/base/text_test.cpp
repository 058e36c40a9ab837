#include "core/base/text.hpp"

#include <gtest/gtest.h>

#include "core/base/encoding.hpp"
#include "core/base/escape.hpp"

namespace fitscope::test {
namespace {

using namespace std::string_literals;

TEST(Escape, ControlsAndOverridesAreSpelledOut) {
    EXPECT_EQ(escapeControls("a\x1b[31m\n"), "a\\x1b[31m\\x0a");
    EXPECT_EQ(escapeControls("\xC2\x9B"), "\\u009b");
    EXPECT_EQ(escapeControls(std::string{'\xE2', '\x80', '\xAE'}), "\\u202e");
    EXPECT_EQ(escapeControls("modèle × \xFF"), "modèle × \\xff");
}

TEST(Escape, MarkupStaysText) {
    EXPECT_EQ(escapeHtml("<a href=\"x\">&'"), "&lt;a href=&quot;x&quot;&gt;&amp;&#39;");
    EXPECT_EQ(escapeMarkdown("a|b *c* <i>"), "a\\|b \\*c\\* &lt;i\\>");
    EXPECT_EQ(escapeMarkdown("1. one"), "1\\. one");
    EXPECT_EQ(escapeMarkdown("1.50 MiB"), "1.50 MiB");
}

TEST(Escape, AFormulaIsNoFormulaInCsv) {
    EXPECT_EQ(escapeCsv("=1+1"), "'=1+1");
    EXPECT_EQ(escapeCsv("-16"), "-16");
    EXPECT_EQ(escapeCsv("a,\"b\""), "\"a,\"\"b\"\"\"");
}

TEST(Escape, AShellWordIsQuotedOnlyIfItMustBe) {
    EXPECT_EQ(escapeShell("input:1x3x8x8"), "input:1x3x8x8");
    EXPECT_EQ(escapeShell("it's $x"), "'it'\\''s $x'");
}

TEST(Encoding, EveryWayOfSavingGivesTheSameText) {
    for (const std::string& bytes :
         {"é=1\n"s, "\xEF\xBB\xBFé=1\r\n"s, "\xE9=1\r"s, "\xFF\xFE\xE9\0=\0001\0\n\0"s,
          "\xFE\xFF\0\xE9\0=\0001\0\n"s, "\xE9\0=\0001\0\n\0"s}) {
        EXPECT_EQ(decodeText(bytes), "é=1\n");
    }
    EXPECT_EQ(decodeText("\xFF\xFE\x3D\xD8\x00\xDE"s), "😀");
    // Read the other way round, a rule of box-drawing characters is ASCII too.
    std::string rule = "\xFF\xFE";
    std::string expected;
    for (int count = 0; count < 40; ++count) {
        rule += "\0%"s;
        expected += "─";
    }
    EXPECT_EQ(decodeText(rule), expected);
}

TEST(Encoding, ShorteningKeepsCharactersWhole) {
    EXPECT_EQ(shortened("abcdefghij", 5), "ab…ij");
    const std::string cut = shortened("éééééééééé", 7);
    EXPECT_EQ(validUtf8(cut), cut);
}

TEST(Words, ListsAndCountsReadWell) {
    EXPECT_EQ(listInWords({"a", "b", "c"}), "a, b and c");
    EXPECT_EQ(listInWords({"a", "b", "c", "d"}, 2), "a, b and 2 more");
    EXPECT_EQ(counted(1, "stage"), "1 stage");
    EXPECT_EQ(counted(1200, "stage"), "1,200 stages");
    EXPECT_EQ(closestTo("Tiels", {"arena", "tiled"}), "tiled");
}

}  // namespace
}  // namespace fitscope::test
