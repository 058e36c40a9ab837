#pragma once

#include <string>
#include <vector>

#include "core/analysis/analysis.hpp"

// How long an inference takes, as far as published measurements or the user's own allow. It is no
// part of any verdict. docs/time.md gives the method.
namespace fitscope {

struct TimeEstimate {
    std::string basis;  // "with CMSIS-NN on a Cortex-M7 at 480 MHz"
    double milliseconds = 0;

    [[nodiscard]] double low() const { return milliseconds / 2; }
    [[nodiscard]] double high() const { return milliseconds * 2; }
    // "12–48 ms"
    [[nodiscard]] std::string range() const;
};

struct Timing {
    MeasuredTime work;  // Of one inference, without its milliseconds.
    // The plan's MACs over those of the model as it is, untiled. Empty where there is no telling.
    std::optional<double> relativeCompute;
    std::vector<TimeEstimate> estimates;  // For the analysed runtime first.
    std::string whyNone;                  // A clause, exactly if there are no estimates.
};

[[nodiscard]] Timing timingOf(const Analysis& analysis);
// "12–48 ms with CMSIS-NN on ...", or "no estimate: ...".
[[nodiscard]] std::string timeInWords(const Timing& timing);
// The cores that have published costs.
[[nodiscard]] std::vector<std::string> timedCores();

}  // namespace fitscope
