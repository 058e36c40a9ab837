#include "tests/support/toy_runtime.hpp"

#include "core/planner/arena_plan.hpp"
#include "core/runtimes/single_block.hpp"

namespace fitscope::test {
namespace {

class Hoard final : public Prepared {
public:
    explicit Hoard(const Network& network) : weights_(network.weightBytes()) {
        for (const TensorId id : network.tensors.ids()) {
            const Tensor& tensor = network.tensors[id];
            plan_.buffers.push_back({.name = tensor.name,
                                     .tensor = id,
                                     .bytes = aligned(tensor.bytes()),
                                     .life = network.ops(),
                                     .offset = plan_.fastBytes});
            plan_.fastBytes += plan_.buffers.back().bytes;
        }
        plan_.stages = stagesFromBuffers(network, plan_.buffers);
    }

    [[nodiscard]] Outcome plan(const Target& target) const override {
        Outcome outcome = judgeSingleBlock(plan_, target.usable());
        outcome.memory.own = {{.key = "hoarded_bytes",
                               .label = "Hoarded",
                               .bytes = plan_.fastBytes,
                               .headline = true}};
        outcome.flash = {.weights = weights_, .plan = weights_};
        return outcome;
    }

    [[nodiscard]] Bytes flashFor(const Network& network, const Plan& /*plan*/) const override {
        return network.weightBytes();
    }

private:
    Plan plan_;
    Bytes weights_;
};

}  // namespace

Runtime hoardRuntime() {
    return {
        .name = "hoard",
        .wording = {.title = "The hoarder",
                    .summary = "It keeps every tensor.",
                    .assumptions = {"Nothing is ever freed."},
                    .inFast = "the hoard"},
        .certainty = Certainty::Estimate,
        .prepare = [](const Subject& subject, const std::stop_token&) -> std::unique_ptr<Prepared> {
            return std::make_unique<Hoard>(*subject.network);
        }};
}

}  // namespace fitscope::test
