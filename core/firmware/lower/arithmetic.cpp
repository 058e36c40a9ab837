#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"

namespace fitscope::firmware {
namespace {

std::int32_t addPair(Site& site, double first, double second) {
    const Multiplier a = Multiplier::of(first);
    const Multiplier b = Multiplier::of(second);
    return site.code.words.add({a.mantissa, a.shift, b.mantissa, b.shift});
}

void scaleOperands(Site& site, const Segment& segment, fs_kernel& kernel, double a, double b) {
    const auto single = [](double number) { return static_cast<float>(number); };
    if (kernel.function == FS_PRELU) {
        const double scale = segment.result.value().scale;
        kernel.table = site.isTfLite() ? addPair(site, single(a) / single(scale),
                                                 single(a) * single(b) / single(scale))
                                       : addPair(site, a / scale, a * b / scale);
        site.finishSums(kernel, segment, Multiplier());
    } else if (kernel.function == FS_MUL) {
        kernel.table = 0;
        site.finishSums(kernel, segment, 1, [=, lite = site.isTfLite()](double scale) {
            return Numbers{lite ? single(a) * single(b) / single(scale) : a * b / scale};
        });
    } else {  // Both go to twice the larger scale, with 20 more bits.
        const double common = 2 * std::max(a, b);
        kernel.table = addPair(site, a / common, b / common);
        site.finishSums(kernel, segment, 1,
                        [=](double scale) { return Numbers{common / std::ldexp(scale, 20)}; });
    }
}

}  // namespace

std::optional<std::int32_t> binaryFunction(Family family) {
    using enum Family;
    static const std::map<Family, std::int32_t> kFunctions = {
        {Add, FS_ADD}, {Sum, FS_ADD}, {Sub, FS_SUB}, {Mul, FS_MUL},
        {Div, FS_DIV}, {Max, FS_MAX}, {Min, FS_MIN}, {PRelu, FS_PRELU}};
    const auto found = kFunctions.find(family);
    return found == kFunctions.end() ? std::nullopt : std::optional(found->second);
}

KernelCall lowerBinary(Site& site, const Segment& segment, const Source& a, const Source& b) {
    const Tensor& output = site.output();
    const Source result = site.outputSource(segment.result);
    std::vector<fs_loop> loops;
    for (const int axis : site.innerAxes(output)) {
        loops.push_back({narrow(result.shape[axis]), narrow(result.strides[axis]),
                         a.strideUnder(output.rank(), axis), b.strideUnder(output.rank(), axis)});
    }
    fs_kernel kernel = site.kernelOn(a);
    kernel.function = binaryFunction(segment.own.family).value();
    kernel.b_scale = site.scaleEntry(b.coding);
    kernel.b_zero = b.coding.value_or(Encoding()).zero;
    site.setLoops(kernel, loops, elementBytes(segment.result));
    const bool inIntegers =
        a.coding && b.coding && kernel.function != FS_DIV && segment.isIntegral();
    if (inIntegers) {
        scaleOperands(site, segment, kernel, a.coding.value().scale, b.coding.value().scale);
    } else {
        site.finishReals(kernel, segment);
    }
    return {site.addKernel(kernel, Work::Binary, inIntegers), {site.id()}, a.use, b.use};
}

KernelCall lowerSoftmax(Site& site, const Segment& segment, const Source& a) {
    constexpr std::int32_t kLongestInIntegers = 4095;  // The sum has 12 whole bits.
    constexpr int kResultBits = 23;
    const Source result = site.outputSource(segment.result);
    if (site.op.carriedAxes.size() != a.shape.size()) {
        reject("its axis is not known");
    }
    std::vector<fs_loop> loops;
    std::vector<fs_loop> mixed;
    for (const int axis : site.innerAxes(site.output())) {
        (site.op.carriedAxes[axis] == kNone ? mixed : loops)
            .push_back(
                {narrow(a.shape[axis]), narrow(result.strides[axis]), narrow(a.strides[axis]), 0});
    }
    loops = joinedLoops(loops);
    mixed = joinedLoops(mixed);
    if (mixed.size() > 1) {
        reject("it runs over axes that are stored apart");
    }
    loops.push_back(mixed.empty() ? fs_loop{1, 0, 0, 0} : mixed.front());
    fs_kernel kernel = site.kernelOn(a);
    kernel.loops = site.code.loops.add(loops);
    kernel.outer_loops = countOf(loops) - 1;
    const double beta = segment.own.coefficients.beta;
    const bool inIntegers =
        a.coding && segment.isIntegral() && loops.back().count <= kLongestInIntegers && beta > 0;
    if (!inIntegers) {
        kernel.table = site.code.floats.add({static_cast<float>(beta)});
        site.finishReals(kernel, segment);
    } else {
        kernel.table = site.code.words.add(softmaxTable(beta * a.coding.value().scale));
        // TFLite rounds straight to 256ths.
        const bool direct =
            site.isTfLite() && std::abs((256 * segment.result.value().scale) - 1) < 0.001;
        kernel.gain = 31 - (direct ? 8 : kResultBits);
        site.finishSums(
            kernel, segment,
            direct ? Multiplier()
                   : Multiplier::of(std::ldexp(1 / segment.result.value().scale, -kResultBits)));
    }
    return {site.addKernel(kernel, Work::Softmax, inIntegers), {site.id()}, a.use};
}

}  // namespace fitscope::firmware
