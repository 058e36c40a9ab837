#pragma once

#include "core/passes/rewrite/source.hpp"

// Which rows each operator of a region makes in each band.
namespace fitscope::rewrite {

struct Banding {
    int count = 2;
    bool keepsRows = false;  // Rows that two bands need are carried over, and not made again.
    double growth = 1;       // The last band's height over the first's.
    // With kept rows, how far the first bands only fill the pipeline: from 0, where the first
    // gives its full share of the result, to 1, where it takes only its share of the input.
    double warmUp = 0;
    bool upward = false;  // From the bottom row to the top.

    auto operator<=>(const Banding&) const = default;
};

struct Turn {
    int band = 0;
    int step = 0;
    Range rows;
    Range delivered = {};  // Those that go into a result of the region.
};

// In running order. Empty if the region cannot be cut so. Each step must have a row rule.
[[nodiscard]] std::vector<Turn> scheduleBands(const Source& source, const Draft& region,
                                              const Banding& banding);

// An input of one row that every row of the output reads, as a gate's scales are.
[[nodiscard]] inline bool isBroadcast(const Source& source, const Draft& region, const Step& step,
                                      PartId input) {
    return source.operatorOf(step).reach == Reach::PerPixel &&
           region.parts[input].rows() < region.outputOf(step).rows();
}

}  // namespace fitscope::rewrite
