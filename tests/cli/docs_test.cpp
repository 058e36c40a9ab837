#include <regex>
#include <set>

#include "app/cli/command.hpp"
#include "app/options/window_options.hpp"
#include "core/base/text.hpp"
#include "tests/cli/cli_run.hpp"

namespace fitscope::test {
namespace {

// A command that a page shows, with the lines that it shows beneath.
struct Example {
    Words words;
    Words output;
};

// Up to the end of the first command. Only what the pages use: quotes, and no escapes.
Words shellSplit(const std::string& line) {
    static const std::regex kWord(R"(('[^']*'|"[^"]*"|[^\s'"])+)");
    Words words;
    for (auto word = std::sregex_iterator(line.begin(), line.end(), kWord);
         word != std::sregex_iterator() && !mentions("#|&><;", word->str().substr(0, 1)); ++word) {
        words.push_back(replaceAll(replaceAll(word->str(), "'", ""), "\"", ""));
    }
    return words;
}

std::vector<Example> examplesIn(const std::string& page) {
    const std::string text = replaceAll(page, "\\\n", " ");
    std::vector<Example> examples;
    std::string_view language;
    for (const std::string_view whole : split(text, '\n')) {
        const std::string_view line = trimmed(whole);
        if (line.starts_with("```")) {
            language = line.substr(3);
        } else if (language == "sh" || (language == "console" && line.starts_with("$ "))) {
            examples.push_back({shellSplit(std::string(line.substr(language == "sh" ? 0 : 2)))});
        } else if (language == "console" && !examples.empty() && !line.empty()) {
            examples.back().output.emplace_back(line);
        }
    }
    std::erase_if(examples, [](const Example& example) {
        return example.words.empty() || fileNameOf(example.words.front()) != "fitscope-cli";
    });
    return examples;
}

// In order. A line that ends in "..." is the start of one, so "..." alone skips lines.
void expectPrinted(const Words& shown, const std::string& printed) {
    const std::vector<std::string_view> lines = split(printed, '\n');
    auto next = lines.begin();
    for (const std::string& wanted : shown) {
        const bool cut = wanted.ends_with("...");
        const std::string start = wanted.substr(0, wanted.size() - (cut ? 3 : 0));
        next = std::find_if(next, lines.end(), [&](std::string_view line) {
            return cut ? trimmed(line).starts_with(start) : trimmed(line) == wanted;
        });
        ASSERT_NE(next, lines.end()) << "Not printed: " << wanted << "\n" << printed;
    }
}

void expectWorks(const Example& example) {
    SCOPED_TRACE(join(example.words, " "));
    const ScratchFolder folder;
    Words arguments(example.words.begin() + 1, example.words.end());
    for (const char* option : {"--plan", "-o"}) {
        if (const auto given = std::ranges::find(arguments, option); arguments.end() - given > 1) {
            given[1] = folder.path(given[1]);
        }
    }
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(toPath(projectFile("")));
    const CliRun run = cli(arguments);
    std::filesystem::current_path(before);
    EXPECT_THAT(run.code, ::testing::AnyOf(0, 1, 3)) << run.err;
    expectPrinted(example.output, run.out + run.err);
}

TEST(Docs, EveryCommandShownRunsAndPrintsWhatIsShown) {
    Words pages;
    for (const char* folder : {"", "docs"}) {
        for (const auto& entry : std::filesystem::directory_iterator(projectFile(folder))) {
            if (entry.path().extension() == ".md") {
                pages.push_back(fromPath(entry.path()));
            }
        }
    }
    int run = 0;
    for (const std::string& page : pages) {
        SCOPED_TRACE(page);
        for (const Example& example : examplesIn(readBytes(page))) {
            expectWorks(example);
            ++run;
        }
    }
    EXPECT_GE(run, 10);
}

void expectDocumented(const Syntax& syntax, const std::string& manPage) {
    static const std::regex kOptionName(R"(--?[a-z][a-z0-9-]*)");
    for (const std::string& file : {manPage, std::string("packaging/completion/fitscope.bash"),
                                    std::string("docs/commands.md")}) {
        const std::string text = replaceAll(readBytes(projectFile(file)), "\\-", "-");
        const std::set<std::string> named(
            std::sregex_token_iterator(text.begin(), text.end(), kOptionName), {});
        for (const OptionSpec& option : syntax.options) {
            EXPECT_TRUE(named.contains(option.name)) << file << " lacks " << option.name;
            EXPECT_TRUE(option.shortName.empty() || named.contains(option.shortName)) << file;
        }
    }
}

TEST(Docs, NameEveryOption) {
    expectDocumented(windowSyntax(), "packaging/man/fitscope.1");
    for (const Command& command : commands()) {
        expectDocumented(syntaxOf(command), "packaging/man/fitscope-cli.1");
    }
}

void expectFieldsDocumented(const Json& document, const std::string& page) {
    const Json leaves = document.flatten();
    for (const auto& leaf : leaves.items()) {
        for (const std::string_view field : split(leaf.key(), '/')) {
            if (field.find_first_not_of("0123456789") != std::string_view::npos) {
                ASSERT_TRUE(mentions(page, fmt::format("`{}`", field))) << leaf.key();
            }
        }
    }
}

TEST(Docs, NameEveryJsonField) {
    const std::string page = readBytes(projectFile("docs/json.md"));
    const ScratchFolder folder;
    const std::string model = folder.write("pools.onnx", poolChainBytes({.operators = 2}));
    const std::string plan = folder.path("plan.json");
    for (const Words& line : std::vector<Words>{
             {"analyze", model, "--target", "rpi-pico", "-m", "100", "--all-runtimes"},
             {"analyze", model, "-m", "1K", "--trace", "--plan", plan},
             {"sweep", model},
             {"compare", model},
             {"advise", model, "-m", "100"},
             {"diagnose", folder.write("log", "ld: region `RAM' overflowed by 8 bytes"), model}}) {
        expectFieldsDocumented(cli(followedBy(line, {"--json"})).json(), page);
    }
    expectFieldsDocumented(Json::parse(readBytes(plan)), page);
}

}  // namespace
}  // namespace fitscope::test
