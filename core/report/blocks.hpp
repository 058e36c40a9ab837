#pragma once

#include <variant>

#include "core/base/text.hpp"
#include "core/report/dossier.hpp"
#include "core/report/tables.hpp"

// What reports and the terminal's answers are made of. Text is plain; each writer escapes it.
namespace fitscope {

// Level 1 opens a part of a report, 2 a topic, and 3 an item such as one remedy.
struct HeadingBlock {
    std::string text;
    int level = 2;
};

struct ParagraphBlock {
    std::string text;
    bool muted = false;
};

struct VerdictBlock {
    Headline headline;
    std::string label = {};  // "A: unet320_f32.onnx", when comparing.
};

struct ListBlock {
    std::vector<std::string> items;
};

struct TableBlock {
    Table table;
    bool headed = true;  // Without a header, its first column labels the rows.
};

struct FigureBlock {
    FigureSpec spec;
    std::string caption;
};

// To be copied, so a writer never changes or breaks it.
struct CommandBlock {
    std::vector<std::string> lines;
    std::string_view language = "sh";

    [[nodiscard]] std::string escapedBy(std::string (*escape)(std::string_view)) const;
};

// One change, with its verdict.
struct RemedyBlock {
    std::string title;
    Cell verdict;
    std::string text;
    std::vector<std::string> figures;  // "Fast memory 25.00 MiB → 6.25 MiB"
    std::string options;

    [[nodiscard]] std::string figuresInOneLine() const { return join(figures, "; "); }
};

using Block = std::variant<HeadingBlock, ParagraphBlock, VerdictBlock, ListBlock, TableBlock,
                           FigureBlock, CommandBlock, RemedyBlock>;

class Blocks {
public:
    void add(Block block) { blocks_.push_back(std::move(block)); }
    void add(const Blocks& more) { blocks_.insert(blocks_.end(), more.begin(), more.end()); }
    // Each of these adds nothing, not even its heading, if it has no content.
    void addTopic(const std::string& heading, const Blocks& content);
    void addList(const std::string& heading, std::vector<std::string> items);
    // Leaves out columns that are blank, and rows past `mostRows`, which it counts.
    void addTable(const std::string& heading, Table table, std::size_t mostRows = SIZE_MAX);
    void addText(const std::string& text, bool muted = false);

    [[nodiscard]] bool empty() const { return blocks_.empty(); }
    [[nodiscard]] std::vector<Block>::const_iterator begin() const { return blocks_.begin(); }
    [[nodiscard]] std::vector<Block>::const_iterator end() const { return blocks_.end(); }

private:
    void addHeading(const std::string& heading);

    std::vector<Block> blocks_;
};

// "✕ Does not fit: ... (estimate)"
[[nodiscard]] std::string firstLineOf(const Headline& headline);
[[nodiscard]] std::string secondLineOf(const Headline& headline);

}  // namespace fitscope
