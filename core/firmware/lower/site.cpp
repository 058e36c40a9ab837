#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"
#include "core/firmware/runtime/fitscope_kernels.h"
#include "core/graph/storage.hpp"
#include "core/ops/meaning.hpp"

namespace fitscope::firmware {
namespace {

// For each kind of work, the routine for floats and then the one for integers.
Routine routineFor(Work work, bool inIntegers) {
    // clang-format off
#define FITSCOPE_ROUTINE(name) Routine{#name, name}
    static constexpr auto kRoutines = std::to_array<Routine>({
        FITSCOPE_ROUTINE(fs_map_float), FITSCOPE_ROUTINE(fs_move),
        FITSCOPE_ROUTINE(fs_convolve_float), FITSCOPE_ROUTINE(fs_convolve_int8),
        FITSCOPE_ROUTINE(fs_depthwise_float), FITSCOPE_ROUTINE(fs_depthwise_int8),
        FITSCOPE_ROUTINE(fs_pool_float), FITSCOPE_ROUTINE(fs_pool_int8),
        FITSCOPE_ROUTINE(fs_interpolate_float), FITSCOPE_ROUTINE(fs_interpolate_int8),
        FITSCOPE_ROUTINE(fs_reduce_float), FITSCOPE_ROUTINE(fs_reduce_int8),
        FITSCOPE_ROUTINE(fs_gather_float), FITSCOPE_ROUTINE(fs_gather_int8),
        FITSCOPE_ROUTINE(fs_conclude_float), FITSCOPE_ROUTINE(fs_conclude_int8),
        FITSCOPE_ROUTINE(fs_binary_float), FITSCOPE_ROUTINE(fs_binary_int8),
        FITSCOPE_ROUTINE(fs_softmax_float), FITSCOPE_ROUTINE(fs_softmax_int8)});
#undef FITSCOPE_ROUTINE
    // clang-format on
    return kRoutines.at((2 * static_cast<std::size_t>(work)) + (inIntegers ? 1 : 0));
}

Shape bytesApart(const Tensor& tensor, const Coding& coding) {
    Shape strides = storedStrides(tensor);
    for (std::int64_t& stride : strides) {
        stride *= elementBytes(coding);
    }
    return strides;
}

std::vector<float> asFloats(const Numbers& numbers) {
    return {numbers.begin(), numbers.end()};
}

void clampBySteps(fs_kernel& kernel, const Segment& segment) {
    const Encoding& result = segment.result.value();
    for (const RealStep& step : segment.steps) {
        const auto levelOf = [&](double bound) {
            return fs_quantize(static_cast<float>(bound), static_cast<float>(result.scale),
                               result.zero, kernel.rounds_twice);
        };
        const auto [least, most] = step.pairs().front();
        for (std::int32_t* end : {&kernel.low, &kernel.high}) {
            *end = std::min(std::max(*end, levelOf(least)), levelOf(most));
        }
    }
}

}  // namespace

bool Segment::isIntegral() const {
    return result && std::ranges::all_of(
                         steps, [](const RealStep& step) { return step.function == FS_CLAMP; });
}

std::int32_t Source::strideUnder(int rank, int axis) const {
    const int own = axis - (rank - countOf(shape));
    return axis == kNone || own < 0 || shape[own] == 1 ? 0 : narrow(strides[own]);
}

std::vector<fs_loop> joinedLoops(const std::vector<fs_loop>& loops) {
    std::vector<fs_loop> joined;
    for (const fs_loop& loop : loops) {
        const auto continues = [&](std::int32_t fs_loop::* stride) {
            return joined.back().*stride == std::int64_t{loop.count} * (loop.*stride);
        };
        if (loop.count == 1) {
            continue;
        }
        if (!joined.empty() && continues(&fs_loop::out) && continues(&fs_loop::a) &&
            continues(&fs_loop::b)) {
            joined.back() = {joined.back().count * loop.count, loop.out, loop.a, loop.b};
        } else {
            joined.push_back(loop);
        }
    }
    return joined;
}

std::vector<int> placesOf(const Node& node, ops::Use use) {
    std::vector<int> places;
    for (int place = 0; place < countOf(node.inputs); ++place) {
        if (node.inputs[place] != ValueId::None && useOfInput(node, place) == use) {
            places.push_back(place);
        }
    }
    return places;
}

Site::Site(const Model& ofModel, const Network& ofNetwork, Values& withValues, Code& into,
           const Operator& ofOperator, int output)
    : model(ofModel),
      network(ofNetwork),
      values(withValues),
      code(into),
      op(ofOperator),
      outputIndex(output) {}

std::vector<int> Site::innerAxes(const Tensor& tensor) const {
    std::vector<int> axes = storedAxes(tensor);
    std::erase_if(axes, [&](int axis) { return !whole() && contains(tensor.gridAxes, axis); });
    return axes;
}

std::vector<Source> Site::sourcesOf(const Node& node) {
    std::vector<Source> sources;
    auto next = op.inputs.begin();
    for (const int place :
         op.role == Role::BatchNorm ? std::vector{0} : placesOf(node, ops::Use::Data)) {
        if (model[node.inputs[place]].constant) {
            sources.push_back(constantSource(values.constantAt(node, place)));
        } else if (next != op.inputs.end()) {
            const bool coded = isByte(network.tensors[*next].type);
            sources.push_back(tensorSource(
                *next++, coded ? Coding(values.encodingOfInput(node, place)) : Coding()));
        }
    }
    if (next != op.inputs.end()) {
        reject("{}", op.role == Role::Dense ? "it multiplies by a tensor that is no constant"
                                            : "its weights or settings are computed while running");
    }
    return sources;
}

Source Site::tensorSource(TensorId tensor, const Coding& coding) const {
    const Tensor& stored = network.tensors[tensor];
    return {{tensor}, stored.shape.value(), bytesApart(stored, coding), coding};
}

Source Site::constantSource(const Constant& constant) {
    const Coding coding =
        constant.isInt8 && !constant.perChannel ? Coding(constant.encoding) : Coding();
    const std::int64_t count = elementCount(constant.shape);
    Source source{{}, constant.shape, bytesApart({.shape = constant.shape}, coding), coding};
    fs_operand& operand = source.use.constant;
    operand = {.pool = coding ? FS_BYTES : FS_FLOATS,
               .ring_rows = narrow(output().extent(kRows)),
               .columns = FS_NONE};
    if (coding) {
        operand.offset = code.bytes.addLater(count, [read = constant.read] {
            const Numbers raw = read().raw;
            return std::vector<std::int8_t>(raw.begin(), raw.end());
        });
    } else {
        operand.offset = 4 * code.floats.addLater(count, [read = constant.read] {
            const ConstantData data = read();
            std::vector<float> reals(data.raw.size());
            for (std::size_t index = 0; index < reals.size(); ++index) {
                reals[index] = static_cast<float>(data.real(static_cast<std::int64_t>(index)));
            }
            return reals;
        });
    }
    if (!whole()) {
        operand.row_bytes = source.strideUnder(output().rank(), output().gridAxes[kRows]);
        operand.pixel_bytes = source.strideUnder(output().rank(), output().gridAxes[kColumns]);
    }
    return source;
}

std::int32_t Site::scaleEntry(const Coding& coding) {
    return coding ? code.floats.add({static_cast<float>(coding->scale)}) : FS_NONE;
}

fs_kernel Site::kernelOn(const Source& a) {
    return {.rows = FS_NONE,
            .columns = FS_NONE,
            .groups = 1,
            .repeats = 1,
            .weights = FS_NONE,
            .bias = FS_NONE,
            .table = FS_NONE,
            .gain = 1,
            .divisor = 1,
            .a_scale = scaleEntry(a.coding),
            .a_zero = a.coding.value_or(Encoding()).zero,
            .b_scale = FS_NONE,
            .scale = FS_NONE,
            .rounds_twice = isTfLite() ? 1 : 0,
            .low = -128,
            .high = 127};
}

void Site::setLoops(fs_kernel& kernel, const std::vector<fs_loop>& loops,
                    std::int32_t elementSize) {
    std::vector<fs_loop> joined = joinedLoops(loops);
    if (joined.empty() || joined.back().out != elementSize) {
        joined.push_back({1, elementSize, 0, 0});
    }
    kernel.loops = code.loops.add(joined);
    kernel.outer_loops = countOf(joined) - 1;
}

std::int32_t Site::addSide(const fs_side& side) {
    return code.sides.addOne(side);
}

fs_side Site::sideOf(int axis) const {
    const Sliding sliding = op.reach == Reach::Slide || op.reach == Reach::Spread
                                ? network.slidingOf(op, axis)
                                : Sliding();
    const std::int64_t length = whole() ? 1 : network.inputOf(op).extent(axis);
    requireNarrow(
        cappedMultiply(output().extent(axis) + sliding.kernel, sliding.stride + sliding.dilation));
    return {.length = narrow(length),
            .kernel = narrow(sliding.kernel),
            .stride = narrow(sliding.stride),
            .dilation = narrow(sliding.dilation),
            .pad = narrow(sliding.pad),
            .spreads = op.reach == Reach::Spread ? 1 : 0,
            .table = FS_NONE};
}

void Site::finishReals(fs_kernel& kernel, const Segment& segment) {
    std::vector<fs_step> steps;
    for (const RealStep& step : segment.steps) {
        const std::int32_t parameters = code.floats.addLater(2 * step.period, [pairs = step.pairs] {
            std::vector<float> numbers;
            for (const auto& [first, second] : pairs()) {
                numbers.insert(numbers.end(),
                               {static_cast<float>(first), static_cast<float>(second)});
            }
            return numbers;
        });
        steps.push_back({step.function, parameters, narrow(step.period)});
    }
    kernel.steps = code.steps.add(steps);
    kernel.step_count = countOf(steps);
    kernel.scale = scaleEntry(segment.result);
    kernel.zero = segment.result.value_or(Encoding()).zero;
}

void Site::finishSums(fs_kernel& kernel, const Segment& segment, std::int64_t channels,
                      const std::function<Numbers(double scale)>& factors) {
    if (!segment.isIntegral()) {
        finishReals(kernel, segment);
        kernel.multipliers =
            code.floats.addLater(channels, [factors] { return asFloats(factors(1)); });
        code.finishesInFloat = true;
    } else {
        finishSums(kernel, segment, Multiplier());
        kernel.multipliers =
            code.words.addLater(2 * channels, [factors, scale = segment.result.value().scale] {
                std::vector<std::int32_t> words;
                for (const double factor : factors(scale)) {
                    const Multiplier multiplier = Multiplier::of(factor);
                    words.insert(words.end(), {multiplier.mantissa, multiplier.shift});
                }
                return words;
            });
    }
    kernel.per_channel = channels > 1 ? 1 : 0;
}

void Site::finishSums(fs_kernel& kernel, const Segment& segment, const Multiplier& multiplier) {
    kernel.scale = scaleEntry(segment.result);
    kernel.zero = segment.result.value().zero;
    kernel.multipliers = code.words.add({multiplier.mantissa, multiplier.shift});
    clampBySteps(kernel, segment);
}

std::int32_t Site::addKernel(fs_kernel kernel, Work work, bool inIntegers) {
    const Routine routine = routineFor(work, inIntegers);
    const auto known = std::ranges::find(code.routines, routine.name, &Routine::name);
    kernel.routine = static_cast<std::int32_t>(known - code.routines.begin());
    if (known == code.routines.end()) {
        code.routines.push_back(routine);
    }
    return code.kernels.addOne(kernel);
}

}  // namespace fitscope::firmware
