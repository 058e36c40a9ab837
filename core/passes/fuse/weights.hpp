#pragma once

#include <map>

#include "core/passes/fuse/steps.hpp"

namespace fitscope {

// Gives each stored constant one weight, however many operators or tensors share it.
class WeightTable {
public:
    WeightTable(const Model& model, const Steps& steps, Network& network)
        : model_(model), steps_(steps), network_(network) {}

    [[nodiscard]] std::vector<WeightId> weightsOf(const Step& step);
    // Whether each constant that the step computes with is a scalar, or runs along one axis of
    // the result that is not in `grid`.
    [[nodiscard]] bool arePerChannel(const Step& step, const GridAxes& grid) const;
    [[nodiscard]] bool hasFloatWeights(const Step& step) const;

private:
    [[nodiscard]] std::vector<int> weightInputs(const Step& step) const;
    [[nodiscard]] WeightId weightFor(ValueId id, ops::Use use);

    const Model& model_;
    const Steps& steps_;
    Network& network_;
    // By payload offset and length where a file has them, and else by value.
    std::map<std::tuple<std::string, Bytes, Bytes>, WeightId> known_;
};

// TFLite's variable tensors and resource variables, in all subgraphs.
[[nodiscard]] std::vector<Tensor> statesOf(const Model& model);
[[nodiscard]] Tensor tensorFor(const Model& model, ValueId id);

}  // namespace fitscope
