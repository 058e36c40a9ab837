#include "core/firmware/lower/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/text.hpp"
#include "core/firmware/runtime/fitscope_kernels.h"

namespace fitscope::firmware {
namespace {

constexpr double kOne = 2147483648.0;

std::int32_t fractionOf(double real) {
    return static_cast<std::int32_t>(std::llround(real * kOne));
}

// For an argument below 0 with 26 bits of fraction: a series within a quarter, and a factor for
// each higher bit.
std::int32_t exponential(std::int32_t argument) {
    constexpr int kQuarterBit = 24;
    constexpr std::int32_t kQuarter = 1 << kQuarterBit;
    const std::int32_t within = (argument & (kQuarter - 1)) - kQuarter;
    const std::int32_t x = (within * 32) + fractionOf(0.125);
    const std::int32_t square = fs_high_product(x, x);
    const std::int32_t higher =
        fs_shift_rounded(fs_high_product(square, square), 2) + fs_high_product(square, x);
    const std::int32_t series =
        x + fs_shift_rounded(fs_high_product(higher, fractionOf(1.0 / 3)) + square, 1);
    const std::int32_t centre = fractionOf(std::exp(-0.125));
    std::int32_t result = centre + fs_high_product(centre, series);
    for (int bit = kQuarterBit; bit < 31; ++bit) {
        if ((((within - argument) >> bit) & 1) != 0) {
            result =
                fs_high_product(result, fractionOf(std::exp(-std::ldexp(0.25, bit - kQuarterBit))));
        }
    }
    return result;
}

// It works in 16 bits throughout.
std::int32_t hardSwish(const Encoding& from, const Encoding& to, std::int32_t input) {
    constexpr std::int32_t kHalf = 1 << 15;
    const auto saturated = [](std::int64_t value) {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, -kHalf, kHalf - 1));
    };
    const auto product = [&](std::int32_t value, const Multiplier& by) {
        const std::int64_t factor = saturated((std::int64_t{by.mantissa} + kHalf) >> 16);
        return saturated(((value * factor) + (kHalf / 2)) >> 15);
    };
    const float fine = static_cast<float>(from.scale) / 128;
    const Multiplier toOutput = Multiplier::of(fine / static_cast<float>(to.scale));
    const Multiplier toGate = Multiplier::of(fine / (3.0F / kHalf));
    const std::int32_t wide = input * 128;
    std::int32_t gate = 0;
    if (toGate.shift > 0) {
        gate =
            saturated(std::int64_t{2} *
                      product(saturated(wide * (std::int64_t{1} << (toGate.shift - 1))), toGate));
    } else {
        gate = fs_shift_rounded(product(wide, toGate), -toGate.shift);
    }
    return fs_shift_rounded(((gate + kHalf) >> 1) * product(wide, toOutput) / kHalf,
                            -toOutput.shift);
}

}  // namespace

Multiplier Multiplier::of(double real) {
    if (!std::isfinite(real)) {
        reject("its scales give a factor that is no number");
    }
    int shift = 0;
    std::int64_t mantissa = std::llround(std::frexp(real, &shift) * kOne);
    if (std::abs(mantissa) == std::int64_t{1} << 31) {
        mantissa /= 2;
        ++shift;
    }
    if (shift > 30) {
        reject("its scales lie too far apart");
    }
    return shift < -31 ? Multiplier{0, 0} : Multiplier{static_cast<std::int32_t>(mantissa), shift};
}

Multiplier Multiplier::dividedBy(std::int64_t count) const {
    const int gained = std::min(
        {static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 1, 32, 31 + shift});
    return {static_cast<std::int32_t>((std::int64_t{mantissa} << gained) / count), shift - gained};
}

std::int32_t Multiplier::times(std::int32_t value) const {
    return fs_scale_twice(value, mantissa, shift);
}

std::vector<std::int32_t> softmaxTable(double betaTimesScale) {
    constexpr double kUnit = 1 << 26;
    const Multiplier step = Multiplier::of(std::clamp(betaTimesScale * kUnit, 1.0, (kOne / 2) - 1));
    const double farthest = std::floor(std::ldexp(31 * kUnit, -step.shift));
    std::vector<std::int32_t> table(256);
    table[0] = std::numeric_limits<std::int32_t>::max();
    for (std::int32_t distance = 1; distance < countOf(table) && distance <= farthest; ++distance) {
        table[distance] = exponential(step.times(-distance));
    }
    return table;
}

std::optional<std::int32_t> integerActivation(const FusedStep& step, const Encoding& from,
                                              const Encoding& to, std::int32_t input) {
    const auto single = [](double number) { return static_cast<float>(number); };
    const float ratio = single(from.scale) / single(to.scale);
    const std::int32_t value = input - from.zero;
    const auto bound = [&](double real) {
        return fs_quantize(single(real), single(to.scale), to.zero, 1);
    };
    switch (step.family) {
        case Family::QuantizeLinear:
            return to.zero + Multiplier::of(from.scale / to.scale).times(value);
        case Family::Relu:
        case Family::Relu6:
        case Family::Clip:
            return std::clamp(to.zero + Multiplier::of(ratio).times(value),
                              bound(step.coefficients.min), bound(step.coefficients.max));
        case Family::LeakyRelu: {
            const float slope =
                single(from.scale) * single(step.coefficients.alpha) / single(to.scale);
            return to.zero + Multiplier::of(value >= 0 ? ratio : slope).times(value);
        }
        case Family::HardSwish:
            return ratio < 64 ? std::optional(to.zero + hardSwish(from, to, value)) : std::nullopt;
        default:
            return std::nullopt;
    }
}

}  // namespace fitscope::firmware
