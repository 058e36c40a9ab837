#pragma once

#include <memory>
#include <optional>

#include "core/graph/regions.hpp"
#include "core/passes/fuse/fuse.hpp"
#include "core/passes/rewrite/draft.hpp"

namespace fitscope::rewrite {

// How an operator that may run in row bands reads its input.
struct RowRule {
    Sliding window = {};  // Without its padding, which is the step's.
    // An upscaler makes `scale` rows for each one that it is given. Those near the edge of a band
    // may be wrong, as they need rows beyond it.
    std::int64_t scale = 1;
    std::optional<InputWindow> upscaled = {};

    // The rows to give it for these of its output. Those outside the input are padding.
    [[nodiscard]] Range reads(Range rows, const Border& border) const;
};

// The model that is to be rewritten, and what may be done to each of its operators without
// changing a result.
class Source {
public:
    // `rules` are the runtime's. Every size in the model must be known.
    [[nodiscard]] static Result<Source> of(std::shared_ptr<const Model> model, FusionRules rules);

    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const Network& network() const { return network_; }
    [[nodiscard]] const Operator& operatorOf(const Step& step) const {
        return network_.operators[step.op];
    }
    [[nodiscard]] const Node& nodeOf(const Step& step) const {
        return model()[operatorOf(step).mainNode.value()];
    }
    [[nodiscard]] const std::optional<RowRule>& rowRuleOf(const Step& step) const {
        return rowRules_[step.op];
    }
    // A convolution whose filters can be dealt out into groups.
    [[nodiscard]] bool opensChannels(const Step& step) const;
    // Each channel of its output comes from the same one of its only input.
    [[nodiscard]] bool isChannelwise(const Step& step) const;
    // Whether a part's rows follow one another in memory, with nothing between.
    [[nodiscard]] bool rowsAreRuns(const Part& part) const;
    // The nodes of the main graph that lead from an operator's inputs to its output, in order.
    // Empty if they cannot be copied on their own.
    [[nodiscard]] std::vector<int> nodesBehind(const Operator& op) const;

private:
    Source(std::shared_ptr<const Model> model, Network network);

    [[nodiscard]] bool canCut(TensorId id) const;
    [[nodiscard]] bool canCopy(const Operator& op) const;
    [[nodiscard]] bool hasPlainWeights(const Operator& op) const;
    [[nodiscard]] bool constantsSpanRows(const Operator& op) const;
    [[nodiscard]] std::optional<RowRule> findRowRule(const Step& step) const;

    std::shared_ptr<const Model> model_;
    Network network_;
    std::vector<int> makers_;  // By value: its node in the main graph.

    std::vector<std::optional<RowRule>> rowRules_;
};

}  // namespace fitscope::rewrite
