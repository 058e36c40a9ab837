#pragma once

#include "core/passes/rewrite/source.hpp"

namespace fitscope::fit {

// What one step costs a runtime beside its tensors.
struct Charge {
    Bytes kept = 0;  // For as long as the model is loaded.
    Bytes scratch = 0;
    bool barred = false;  // Its kernel is known to go wrong on such a step.
};

// How a runtime's need follows from a draft. As it stands it serves any runtime that holds whole
// tensors: the need is their peak, and each step has a token price, so that none is added idly.
class Costs {
public:
    explicit Costs(Bytes aStep) : aStep_(aStep) {}
    Costs(const Costs&) = delete;
    Costs& operator=(const Costs&) = delete;
    virtual ~Costs() = default;

    [[nodiscard]] virtual Charge chargeFor(const rewrite::Draft& /*draft*/,
                                           const rewrite::Step& /*step*/) const {
        return {aStep_};
    }
    // What it keeps for the draft's tensors and constants.
    [[nodiscard]] virtual Bytes recordsOf(const rewrite::Draft& /*draft*/) const { return 0; }
    // What planning takes of the room that the tensors have later.
    [[nodiscard]] virtual Bytes startUpOf(const rewrite::Draft& /*draft*/) const { return 0; }
    // Whether the file can tell it where each tensor lies.
    [[nodiscard]] virtual bool takesOffsets() const { return false; }

private:
    Bytes aStep_;
};

}  // namespace fitscope::fit
