#pragma once

#include <stop_token>

#include "core/plan/plan.hpp"
#include "core/target/target.hpp"

// The figures that the neural-art verdict weighs. docs/runtimes.md gives the rule.
namespace fitscope::neural_art {

struct Needs {
    Plan plan;                   // Whole tensors, packed only to be drawn.
    std::vector<Bytes> carried;  // By operator: the larger of what it is handed and hands on.
    std::vector<Bytes> largestCarried;  // By operator: the largest such tensor that it touches.
    std::vector<Bytes> largestTouched;  // By operator: the largest of all that it touches.
    Bytes lowerBound = 0;
    Bytes peak = 0;
    Bytes withMargin = 0;
    Bytes largestTensor = 0;
    Bytes weights = 0;
};

[[nodiscard]] Needs measureNeeds(const Network& network, const std::stop_token& stop);

// The memory that the compiler may use. An unchecked pool is unlimited.
struct Room {
    Bytes fast = 0;
    Bytes slow = 0;
    Bytes fastRun = 0;  // The largest buffer that each can hold.
    Bytes slowRun = 0;
    Bytes boardRun = 0;        // The board's own longest on-chip run, whatever the budget,
    Bytes fastOutsideRun = 0;  // and its other on-chip memory.

    [[nodiscard]] Bytes total() const { return cappedAdd(fast, slow); }
    [[nodiscard]] Bytes longestRun() const { return std::max(fastRun, slowRun); }
};

// A buffer lies within on-chip pools whose addresses touch, or within one external pool. Pools
// without addresses are taken to touch, and a budget above the board's lengthens the longest run.
[[nodiscard]] Room roomOf(const Target& target);

}  // namespace fitscope::neural_art
