#pragma once

#include <memory>

#include "core/base/patchwork.hpp"
#include "core/passes/whatif/crops.hpp"
#include "core/plan/options.hpp"

namespace fitscope {

// Operators that a rewrite has cut up. Their numbers are those of the model as it was.
struct CutRegion {
    enum class Kind : std::uint8_t { RecomputedHalos, KeptRows, Channels };

    Kind kind = Kind::RecomputedHalos;
    std::vector<OpId> operators;  // Rising.
    Tensor input;
    Tensor output;
    // By piece: the rows of the input that it reads, and its rows or channels of the output.
    std::vector<Range> reads = {};
    std::vector<Range> makes = {};
    std::int64_t extraMacs = 0;

    // "3 bands", "2 channel groups"
    [[nodiscard]] std::string pieces() const;
    // "0 to 1 and 26 to 29"
    [[nodiscard]] std::string numbers() const;
    // "operators 2 to 3 in 3 bands"
    [[nodiscard]] std::string title() const;
    // "band 2 of 3"
    [[nodiscard]] std::string pieceName(int piece) const;
};

// Where an operator of a rewritten model comes from.
struct Origin {
    OpId op;  // In the model as it was: the one that it runs, or serves.
    int region = kNone;
    int piece = kNone;
    bool added = false;  // It only moves rows or channels about.
};

// A model as it would be written, and how it came about.
struct Rewriting {
    std::shared_ptr<const Patchwork> content;
    std::shared_ptr<const Model> original;  // At the same input shapes, and with the same ends.
    std::vector<std::string> steps;         // Sentences. Empty if nothing changes.
    std::vector<CutRegion> regions;
    std::vector<std::optional<Origin>> origins;  // By a node's place in the new file.
    // Tensors that both models have under these names: each region's results, and the last large
    // feature map, which comes last.
    std::vector<std::string> probes;
    std::optional<Sharing> plan;  // The rules of the offline plan that it was given.
    bool cutsMemory = false;      // False if the model is only written again.
    std::int64_t originalMacs = 0;
    int originalOperators = 0;
    std::optional<Crops> crops;
    std::vector<std::string> warnings;  // About the model as it was.
};

}  // namespace fitscope
