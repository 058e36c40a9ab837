#include <clocale>
#include <locale>

#include "app/cli/command.hpp"
#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "tests/cli/cli_run.hpp"

namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

// Each command, asked about one model.
std::vector<Words> everyCommandOn(const ScratchFolder& folder, const std::string& model) {
    const std::string log = folder.write("log", "ld: region `RAM' overflowed by 1234 bytes\n");
    std::vector<Words> lines;
    for (const Command& command : commands()) {
        Words& line = lines.emplace_back(Words{command.name, model});
        if (command.name == "diagnose") {
            line.insert(line.begin() + 1, log);
        } else if (command.name == "run") {
            line = followedBy(line, {"--input", projectFile("resources/samples/digit.png")});
        } else if (command.name == "compile") {
            line = followedBy(line, {"-o", folder.path("firmware")});
        } else if (command.name == "fit") {
            line = followedBy(line, {"-o", folder.path("fitted")});
        }
    }
    return lines;
}

TEST(Usage, HelpAndVersionNeedNoFile) {
    EXPECT_THAT(cli({"--version"}).out, ::testing::StartsWith("fitscope "));
    for (const Command& command : commands()) {
        EXPECT_THAT(cli({"--help"}).out, HasSubstr(command.summary));
        const CliRun help = cli({command.name, "--help"});
        EXPECT_EQ(help.code, 0);
        EXPECT_THAT(help.out, HasSubstr("--json"));
    }
}

TEST(Usage, AMissingOrMisspeltCommandIsRefused) {
    expectRefusal({}, "--help");
    expectRefusal({"analyse", "a.onnx"}, "Did you mean analyze");
    expectRefusal({"a.onnx"}, "The command comes first");
    expectRefusal({"analyze"}, "MODEL");
    expectRefusal({"analyze", "--", "-a.onnx"}, "-a.onnx: there is no such file");
}

TEST(BadFiles, EveryCommandNamesThem) {
    const ScratchFolder folder;
    const std::string whole = readBytes(sampleModel("unet320_f32"));
    for (const std::string& path :
         {folder.path("absent.onnx"), folder.write("empty.onnx", ""), folder.path(),
          folder.write("half.onnx", whole.substr(0, whole.size() / 2)),
          folder.write("notes.onnx", "Not a model at all."), folder.write("p.fitscope", "{}")}) {
        for (const Words& line : everyCommandOn(folder, path)) {
            expectRefusal(line, path);
        }
    }
}

void expectHarmlessText(const std::string& text) {
    EXPECT_EQ(validUtf8(text), text);
    for (const std::string_view line : split(text, '\n')) {
        EXPECT_THAT(std::string(line), ::testing::Not(::testing::ContainsRegex("[[:cntrl:]]")));
        EXPECT_LE(characterCount(line), 100) << line;
    }
}

TEST(HostileNames, StayTextInEveryOutput) {
    const ScratchFolder folder;
    const std::string name = std::string(kHostileName) + std::string(200, 'n');
    for (const std::string& type : {std::string("MaxPool"), name}) {
        const std::string model = folder.write(
            "\x1b[2J.onnx", poolChainBytes({.operators = 2, .name = name, .type = type}));
        for (const Words& line : everyCommandOn(folder, model)) {
            const CliRun run = cli(followedBy(line, {"-m", "100"}));
            EXPECT_NE(run.out, "") << run.err;
            expectHarmlessText(run.out);
            EXPECT_EQ(cli(followedBy(line, {"-m", "100", "--json"})).json()["schema"], 1);
        }
        EXPECT_THAT(cli({"inspect", model, "--csv"}).out, HasSubstr("\n'=1+1<script>"));
    }
    EXPECT_THAT(cli({"analyze", "\x1b[2J"}).err, HasSubstr("\\x1b[2J"));
}

TEST(Paths, MayHoldSpacesAndAnyLetters) {
    const ScratchFolder folder;
    const std::string model = folder.write("Öğe modèle 模型.ONNX", poolChainBytes({}));
    const std::string plan = folder.path("plän 1.json");
    EXPECT_THAT(cli({"analyze", model, "--plan", plan}).out, HasSubstr("Öğe modèle 模型.ONNX"));
    EXPECT_EQ(Json::parse(readBytes(plan))["model"]["file"], model);
}

// Numbers as German and Turkish write them, on machines without those locales too.
class CommaDecimals : public std::numpunct<char> {
protected:
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

std::vector<std::locale> foreignLocales() {
    std::vector<std::locale> locales = {std::locale(std::locale::classic(), new CommaDecimals)};
    for (const char* name : {"de_DE.UTF-8", "tr_TR.UTF-8"}) {
        if (std::setlocale(LC_ALL, name) != nullptr) {
            locales.emplace_back(name);
        }
    }
    std::locale::global(std::locale::classic());
    return locales;
}

TEST(Output, IsTheSameOnEveryRunAndInEveryLocale) {
    const ScratchFolder folder;
    const std::string model = projectFile("resources/samples/digits_f32.tflite");
    const Words options = {"--target", "RPI-PICO",      "--runtime", "TILED",
                           "-m",       "4.5KIB+0.5MIB", "--margin",  "2.5"};
    for (const Words& line : everyCommandOn(folder, model)) {
        for (const char* form : {"--json", "--json=false"}) {
            const Words arguments = followedBy(followedBy(line, options), {form});
            const std::string first = cli(arguments).out;
            ASSERT_NE(first, "");
            for (const std::locale& locale : foreignLocales()) {
                std::locale::global(locale);
                const std::string again = cli(arguments).out;
                std::locale::global(std::locale::classic());
                EXPECT_EQ(again, first);
            }
        }
    }
}

TEST(Output, AFailedWriteIsAnError) {
    std::ostream full(nullptr);
    std::ostringstream err;
    EXPECT_EQ(runCli({"boards"}, full, err), 2);
    EXPECT_THAT(err.str(), HasSubstr("standard output"));
}

class FaultyInput : public std::streambuf {
protected:
    int_type underflow() override { throw std::logic_error("broken invariant"); }
};

TEST(Output, AnInternalErrorGivesNoVerdict) {
    FaultyInput fault;
    std::istream in(&fault);
    in.exceptions(std::ios::badbit);
    std::ostringstream out;
    std::ostringstream err;
    EXPECT_EQ(runCli({"diagnose", "-"}, out, err, in), 70);
    EXPECT_EQ(out.str(), "");
    EXPECT_THAT(err.str(), HasSubstr("internal error"));
}

}  // namespace
}  // namespace fitscope::test
