#pragma once

#include "core/firmware/code.hpp"
#include "core/runtimes/runtime.hpp"

namespace fitscope {

// What the tiled and arena runtimes have in common: the weights in flash, and the checker. With
// lz4, each operator's weights are one block, unpacked into fast memory.
class OwnPlans : public Prepared {
public:
    [[nodiscard]] Bytes flashFor(const Network& network, const Plan& plan) const final;
    [[nodiscard]] Status check(const Network& network, const Plan& plan,
                               const std::stop_token& stop) const final;
    // A fault in our own plan is an internal error, and throws.
    [[nodiscard]] Result<std::vector<StageTrace>> trace(const Plan& plan, const Target& target,
                                                        const std::stop_token& stop) const final;

protected:
    OwnPlans(Subject subject, const std::stop_token& stop);

    [[nodiscard]] const Network& network() const { return *subject_.network; }
    // The fast memory that the largest unpacked block takes; 0 without lz4.
    [[nodiscard]] Bytes reserve() const { return reserve_; }
    // Adds the flash figures, the program, and a failure if the reserve leaves no room.
    void addWeights(Outcome& outcome, const Budgets& budgets) const;
    // Says so if the plan counts on Concats that copy nothing.
    static void noteSharedConcats(const std::vector<OpId>& concats, Outcome& outcome);

private:
    // Also gives the flash figure its real tables, if they can be made.
    [[nodiscard]] Buildable build(const Plan& plan, FlashFigures& flash) const;
    Subject subject_;
    bool compiled_;  // For an NPU.
    std::shared_ptr<const firmware::Code> code_;
    Bytes reserve_ = 0;
    OpId largestBlock_;
    std::optional<Bytes> compressed_;
};

}  // namespace fitscope
