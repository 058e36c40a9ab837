#include "core/runtimes/tflm/charges.hpp"

#include <algorithm>
#include <map>

#include "core/runtimes/tflm/records.hpp"

namespace fitscope::tflm {
namespace {

using rewrite::Action;

class ArenaCosts final : public fit::Costs {
public:
    ArenaCosts(const rewrite::Source& source, const KernelTables& kernels)
        : Costs(0),
          source_(source),
          kernels_(kernels),
          stored_(storedInFile(source.model())),
          known_(source.network().size()) {
        for (const auto& [action, kernel] : {std::pair{Action::Slice, "SLICE"},
                                             {Action::JoinRows, "CONCATENATION"},
                                             {Action::JoinChannels, "CONCATENATION"},
                                             {Action::Pad, "PAD"}}) {
            helpers_[action] = kNodeBytes + kernels.recordOf({kernel});
        }
    }

    [[nodiscard]] fit::Charge chargeFor(const rewrite::Draft& draft,
                                        const rewrite::Step& step) const override {
        if (!step.runsOperator()) {
            return {helpers_.at(step.action)};
        }
        if (!source_.operatorOf(step).mainNode) {
            return {};
        }
        Sizes sizes = {};
        if (step.action == Action::Redo) {
            sizes = {draft.inputOf(step).rows(), draft.inputOf(step).grid[kColumns],
                     draft.outputOf(step).rows(), draft.outputOf(step).channels.size()};
        }
        const auto [known, isNew] = known_[step.op].try_emplace(sizes);
        if (isNew) {
            known->second = measure(draft, step);
        }
        return known->second;
    }

    // The writer keeps equal settings once.
    [[nodiscard]] Bytes recordsOf(const rewrite::Draft& draft) const override {
        std::int64_t tensors = countOf(draft.inputs);
        std::vector<std::array<std::int64_t, 3>> constants;
        for (const rewrite::Step& step : draft.steps) {
            tensors += countOf(step.outputs);
            const Operator& op = source_.operatorOf(step);
            const auto [top, left] = step.border.before;
            const auto [bottom, right] = step.border.after;
            if (step.action == Action::Slice) {
                constants.push_back({0, step.firstRow, 0});
                constants.push_back({1, draft.outputOf(step).rows(), 0});
            } else if (step.action == Action::Pad ||
                       (step.runsOperator() && op.role == Role::Pad)) {
                constants.push_back({2, (top << 16) + bottom, (left << 16) + right});
            } else if (step.runsOperator()) {
                const bool sized = isOneOf(op.reach, {Reach::Spread, Reach::Resample});
                const std::int64_t group =
                    step.action == Action::Redo ? draft.outputOf(step).channels.begin : 0;
                for (const WeightId id : op.weights) {
                    constants.push_back({3, indexOf(id), group});
                }
                if (sized) {
                    constants.push_back({4, step.op, draft.outputOf(step).rows()});
                }
            }
        }
        std::ranges::sort(constants);
        tensors += std::unique(constants.begin(), constants.end()) - constants.begin();
        return kTensorRecordBytes * tensors;
    }

    [[nodiscard]] Bytes startUpOf(const rewrite::Draft& draft) const override {
        const auto requests = std::ranges::count_if(draft.steps, [&](const rewrite::Step& step) {
            return chargeFor(draft, step).scratch > 0;
        });
        return planningBytes(recordsOf(draft) / kTensorRecordBytes, requests,
                             requests + countOf(draft.steps));
    }

    [[nodiscard]] bool takesOffsets() const override { return true; }

private:
    using Sizes = std::array<std::int64_t, 4>;

    [[nodiscard]] Call callFor(const rewrite::Draft& draft, const rewrite::Step& step) const {
        const Node& node = source_.nodeOf(step);
        const Network& network = source_.network();
        Call call = callOf(source_.model(), node, stored_);
        if (step.action == Action::Keep) {
            return call;
        }
        const Operator& op = source_.operatorOf(step);
        for (int at = 0; at < countOf(op.inputs); ++at) {
            const auto place = std::ranges::find(node.inputs, network.tensors[op.inputs[at]].value);
            call.inputs[place - node.inputs.begin()].shape =
                shapeOf(network, draft.parts[step.inputs[at]]);
        }
        call.outputs[0].shape = shapeOf(network, draft.outputOf(step));
        if (const Range group = draft.outputOf(step).channels;
            !group.empty() && op.role == Role::Conv) {
            call.inputs[1].shape[node.type == "CONV_2D" ? 0 : 3] = group.size();
        }
        return call;
    }

    [[nodiscard]] fit::Charge measure(const rewrite::Draft& draft,
                                      const rewrite::Step& step) const {
        const Call call = callFor(draft, step);
        fit::Charge charge{kNodeBytes + kernels_.recordOf(call) + kernels_.extrasOf(call)};
        for (const Bytes size : kernels_.scratchOf(call)) {
            charge.kept += kPointerBytes;
            charge.scratch += aligned(size);
        }
        charge.barred = step.action == Action::Redo && kernels_.isHazard(call) &&
                        !kernels_.isHazard(callOf(source_.model(), source_.nodeOf(step), stored_));
        return charge;
    }

    const rewrite::Source& source_;
    const KernelTables& kernels_;
    std::vector<bool> stored_;
    std::map<Action, Bytes> helpers_;
    mutable std::vector<std::map<Sizes, fit::Charge>> known_;  // By operator.
};

}  // namespace

std::unique_ptr<fit::Costs> rewriteCosts(const rewrite::Source& source, KernelSet kernels) {
    return source.model().format == Format::TfLite
               ? std::make_unique<ArenaCosts>(source, tablesOf(kernels))
               : nullptr;
}

}  // namespace fitscope::tflm
