#include <gmock/gmock.h>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/report/html_writer.hpp"
#include "core/report/markdown_writer.hpp"
#include "core/report/text_writer.hpp"
#include "tests/support/report_inputs.hpp"

namespace fitscope {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// The text stands in every place that takes any, apart from commands.
Report reportFullOf(const std::string& text) {
    Blocks blocks;
    blocks.add(HeadingBlock{text});
    blocks.add(ParagraphBlock{text});
    blocks.add(VerdictBlock{{.first = text, .second = text, .tags = {text}}, text});
    blocks.add(ListBlock{{text}});
    blocks.add(TableBlock{{{{text}, {text}}, {{{text}, {text}}}}});
    blocks.add(FigureBlock{{}, text});
    blocks.add(RemedyBlock{text, {text}, text, {text}, ""});
    return {text, text, text, text, {{text, blocks}}};
}

std::string noPicture(const FigureSpec& /*spec*/) {
    return "";
}

TEST(Wrapping, KeepsASizeWithItsUnitAndMark) {
    EXPECT_THAT(wrapped("it needs ≈ 25.00 MiB, or so", 14),
                ElementsAre("it needs", "≈ 25.00 MiB,", "or so"));
}

TEST(Wrapping, CutsALongWordBetweenCharacters) {
    EXPECT_THAT(wrapped("äöüäöüä b", 3), ElementsAre("äöü", "äöü", "ä b"));
}

TEST(TextWriter, AlignsFiguresRightAndSpellsShapesWithX) {
    Blocks blocks;
    blocks.addTable("Maps", {{{"Shape"}, {"Size", ColumnKind::Size}, {"Blank"}},
                             {{{"1×8"}, {"8 B"}, {}}, {{"1×1024"}, {"1.00 KiB"}, {}}}});
    EXPECT_EQ(toText(blocks),
              "Maps\n"
              "  Shape       Size\n"
              "  1x8          8 B\n"
              "  1x1024  1.00 KiB\n");
}

TEST(TextWriter, NoLinePassesTheLastColumn) {
    for (const std::string& text : {std::string(500, 'n'), std::string(test::kHostileName)}) {
        const std::string page = toText(reportFullOf(text + " " + text).parts.front().blocks);
        EXPECT_THAT(page, Not(HasSubstr("\x1b")));
        for (const std::string_view line : split(page, '\n')) {
            EXPECT_LE(characterCount(line), kTerminalColumns);
        }
    }
}

TEST(HtmlWriter, NamesStayText) {
    const std::string page = toHtml(reportFullOf(std::string(test::kHostileName)), noPicture);
    EXPECT_THAT(page, HasSubstr("&lt;script&gt;alert(1)"));
    EXPECT_THAT(page, Not(::testing::AnyOf(HasSubstr("<script"), HasSubstr("\x1b"))));
    EXPECT_EQ(validUtf8(page), page);
}

TEST(MarkdownWriter, NamesStayText) {
    const std::string page = toMarkdown(reportFullOf(std::string(test::kHostileName)), noPicture);
    EXPECT_THAT(page, HasSubstr(R"(a\|b\`\*\_\[x\](y))"));
    for (const char* markup : {"<script", "a|b", "[x]", "\x1b"}) {
        EXPECT_THAT(page, Not(HasSubstr(markup)));
    }
}

TEST(MarkdownWriter, ACommandCannotCloseItsFence) {
    Blocks blocks;
    blocks.add(CommandBlock{{"run '```\n# x'"}});
    EXPECT_THAT(toMarkdown({.parts = {{"Basis", blocks}}}, noPicture),
                HasSubstr("``````sh\nrun '```\\x0a# x'\n``````"));
}

TEST(Csv, GivesBytesAndDisarmsFormulas) {
    const Table table{{{"Name"}, {"Size", ColumnKind::Size}},
                      {{{"=1+1"}, {"1.00 TiB", 1099511627776.0}}, {{"a,\"b\""}, {"–"}}}};
    EXPECT_EQ(toCsv(table), "Name,Size (bytes)\n'=1+1,1099511627776\n\"a,\"\"b\"\"\",\n");
}

}  // namespace
}  // namespace fitscope
