#pragma once

#include "core/advice/diagnosis/diagnosis.hpp"

// The messages that we recognise. To add one, add an entry to its tool's list.
namespace fitscope::logs {

// Which of our figures the message's first size corresponds to.
enum class Counterpart : std::uint8_t { None, Planned, Arena, Floor, Slow, Flash };

// What a message does beyond its own explanation.
enum class Effect : std::uint8_t {
    None,
    Unallocated,  // It opens the questions about Neural-ART's "bytes left unallocated".
    FastBudget,   // Its size is the budget, unless one is given.
};

struct Message {
    std::string_view kind;
    std::string_view pattern;       // See LogText::find.
    std::string_view labels = {};   // One for each size, parted by '|'.
    std::string_view heading = {};  // Without one, the message only gives figures.
    // {0} and {1} stand for the sizes, {gap} for the first less the second, and {a} for the
    // name. Labels and headings may hold the name too.
    std::string_view text = {};
    Basis basis = Basis::Observed;
    Counterpart counterpart = Counterpart::None;
    std::string_view needs = {};  // A pattern that the log must hold too.
    bool onlyAlone = false;       // It is left out if an earlier entry of its tool names a cause.
    int most = 6;                 // Different matches.
    Effect effect = Effect::None;
};

struct Tool {
    std::string_view id;
    std::string_view title;
    std::string_view runtime;  // Ours that comes closest.
    std::vector<Message> messages;
    bool anyRuntime = false;  // It says nothing about the runtime, so a chosen one stands.
};

[[nodiscard]] Tool neuralArtTool();
[[nodiscard]] Tool edgeAiTool();
[[nodiscard]] Tool tflmTool();
[[nodiscard]] Tool edgeImpulseTool();
[[nodiscard]] Tool espIdfTool();
[[nodiscard]] Tool linkerTool();
[[nodiscard]] Tool velaTool();
[[nodiscard]] Tool tigrisTool();

}  // namespace fitscope::logs
