#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"
#include "core/graph/regions.hpp"

// Kernels that sum or compare values of one channel: pools, reductions and interpolation.
namespace fitscope::firmware {
namespace {

// TFLite's pools and its interpolation work on the stored bytes, and keep their scale.
bool worksOnBytes(const Site& site, const Segment& segment, const Source& a) {
    return site.isTfLite() && segment.isIntegral() && a.coding == segment.result;
}

void finishOnBytes(Site& site, const Segment& segment, fs_kernel& kernel) {
    site.finishSums(kernel, segment, Multiplier());
    kernel.a_zero = kernel.zero = 0;
}

void finishScaled(Site& site, const Segment& segment, fs_kernel& kernel, double unit) {
    site.finishSums(kernel, segment, 1, [unit](double scale) { return Numbers{unit / scale}; });
}

// `count` is the most values that go into one result.
void finishPool(Site& site, const Segment& segment, const Source& a, std::int64_t count,
                fs_kernel& kernel) {
    using enum Family;
    const Family family = segment.own.family;
    if (!a.coding) {
        site.finishReals(kernel, segment);
        return;
    }
    requireNarrow(count * 128);
    if (isOneOf(family, {AveragePool, MaxPool, ReduceMax}) && worksOnBytes(site, segment, a)) {
        finishOnBytes(site, segment, kernel);
    } else if (site.isTfLite() && segment.isIntegral() &&
               isOneOf(family, {ReduceMean, ReduceSum})) {
        const Multiplier multiplier =
            Multiplier::of(a.coding->scale / segment.result.value().scale);
        site.finishSums(kernel, segment, multiplier.dividedBy(std::exchange(kernel.divisor, 1)));
    } else if (kernel.divisor > 0) {
        finishScaled(site, segment, kernel, a.coding->scale / std::exchange(kernel.divisor, 1));
    } else {
        kernel.gain = std::max(1 << 22 >> std::bit_width(static_cast<std::uint64_t>(count)), 1);
        finishScaled(site, segment, kernel, a.coding->scale / kernel.gain);
    }
}

std::int64_t trailingPad(const Node& node, const fs_side& side, int axis, std::int64_t outputs) {
    const Attribute* pads = node.attribute("pads");
    if (node.text("auto_pad").starts_with("SAME")) {
        return std::max<std::int64_t>(
            ((outputs - 1) * side.stride) + side.kernel - side.length - side.pad, 0);
    }
    const int axes = pads == nullptr ? 0 : countOf(pads->integers) / 2;
    return axis < axes ? pads->integers[axes + axis] : 0;
}

KernelCall lowerWindow(Site& site, const Segment& segment, const Source& a, fs_kernel kernel,
                       bool averages) {
    if (site.op.reach != Reach::Slide ||
        site.network.inputOf(site.op).gridAxes != site.op.ownGrid) {
        reject("the runtime pools only over one or two axes, and gives no indices");
    }
    const bool countsPads = averages && segment.node->integer("count_include_pad", 0) != 0;
    std::array sides = {site.sideOf(kRows), site.sideOf(kColumns)};
    for (const int axis : {kRows, kColumns}) {
        fs_side& side = sides.at(axis);
        if (countsPads && side.dilation != 1) {
            reject("it is dilated, and counts its padding");
        }
        side.pad_after =
            countsPads ? narrow(trailingPad(*segment.node, side, axis, site.output().extent(axis)))
                       : 0;
    }
    kernel.rows = site.addSide(sides[kRows]);
    kernel.columns = site.addSide(sides[kColumns]);
    kernel.outputs = narrow(site.output().depth());
    if (averages) {
        kernel.divisor = countsPads ? FS_PADDED_TAPS : FS_TAPS;
    }
    finishPool(site, segment, a, std::int64_t{sides[kRows].kernel} * sides[kColumns].kernel,
               kernel);
    return {site.addKernel(kernel, Work::Pool, a.coding.has_value()), {site.id()}, a.use};
}

// Over all pixels: in one window as large as the input, or tile by tile into accumulators.
OperatorCode lowerGlobal(Site& site, const Source& a, fs_kernel kernel) {
    const bool inIntegers = a.coding.has_value();
    const Use output{site.id()};
    const Use sums{.tensor = site.id(), .sums = true};
    kernel.outputs = narrow(site.output().elements());
    OperatorCode code{
        .gather = KernelCall{site.addKernel(kernel, Work::Gather, inIntegers), sums, a.use},
        .conclude = KernelCall{site.addKernel(kernel, Work::Conclude, inIntegers), output, sums}};
    for (const auto& [axis, entry] :
         {std::pair{kRows, &kernel.rows}, {kColumns, &kernel.columns}}) {
        fs_side side = site.sideOf(axis);
        side.kernel = side.length;
        *entry = site.addSide(side);
    }
    code.calls = {{site.addKernel(kernel, Work::Pool, inIntegers), output, a.use}};
    return code;
}

KernelCall lowerAlongAxes(Site& site, const Segment& segment, const Source& a, fs_kernel kernel) {
    const Source result = site.outputSource(segment.result);
    if (site.op.carriedAxes.size() != a.shape.size()) {
        reject("its axes are not known beforehand");
    }
    std::vector<fs_loop> kept;
    std::vector<fs_loop> reduced;
    for (const int axis : site.innerAxes(site.network.inputOf(site.op))) {
        const int target = site.op.carriedAxes[axis];
        (target == kNone ? reduced : kept)
            .push_back({narrow(a.shape[axis]), target == kNone ? 0 : narrow(result.strides[target]),
                        narrow(a.strides[axis]), 0});
    }
    kept = joinedLoops(kept);
    reduced = joinedLoops(reduced);
    kernel.outer_loops = countOf(kept);
    kernel.inner_loops = countOf(reduced);
    kept.insert(kept.end(), reduced.begin(), reduced.end());
    kernel.loops = site.code.loops.add(kept);
    return {site.addKernel(kernel, Work::Reduce, a.coding.has_value()), {site.id()}, a.use};
}

// The sources come from the windows that the planner worked with.
std::int32_t addResizeSide(Site& site, int axis, std::int32_t unit) {
    const InputWindow window(site.network, site.op, 0, axis);
    const std::int64_t outputs = site.output().extent(axis);
    fs_side side = site.sideOf(axis);
    side.kernel = unit > 0 ? 2 : 1;
    side.unit = unit;
    side.table = site.code.words.addLater(3 * outputs, [=] {
        std::vector<std::int32_t> words;
        for (std::int64_t index = 0; index < outputs; ++index) {
            const Range sources = window.at(index);
            const auto [above, below] = window.sourcePosition(index);
            const std::int64_t weight =
                sources.size() > 1 ? std::llround(ratioOf(above % below, below) * unit) : 0;
            words.insert(words.end(),
                         {narrow(sources.begin),
                          narrow(weight == 0 ? sources.begin : sources.end - 1), narrow(weight)});
        }
        return words;
    });
    return site.addSide(side);
}

}  // namespace

OperatorCode lowerPool(Site& site, const Segment& segment, const Source& a) {
    using enum Family;
    const Family family = segment.own.family;
    const bool averages = isOneOf(family, {AveragePool, GlobalAveragePool, ReduceMean});
    const bool compares = isOneOf(family, {MaxPool, GlobalMaxPool, ReduceMax});
    if (!averages && !compares && family != ReduceSum) {
        reject("the runtime has no kernel for it");
    }
    fs_kernel kernel = site.kernelOn(a);
    kernel.function = compares ? FS_MAX : FS_ADD;
    if (site.op.role == Role::Pool && site.op.reach != Reach::Reduce) {
        return {{lowerWindow(site, segment, a, kernel, averages)}};
    }
    const std::int64_t count = elementCount(a.shape) / site.output().elements();
    kernel.divisor = averages ? narrow(count) : 1;
    finishPool(site, segment, a, count, kernel);
    return site.op.reach == Reach::Reduce
               ? lowerGlobal(site, a, kernel)
               : OperatorCode{{lowerAlongAxes(site, segment, a, kernel)}};
}

KernelCall lowerResize(Site& site, const Segment& segment, const Source& a) {
    const Operator& op = site.op;
    const Tensor& input = site.network.inputOf(op);
    if (op.reach != Reach::Resample || input.depth() != site.output().depth()) {
        reject(
            "the runtime resizes only rows and columns, linearly or to the nearest, by the ratio "
            "of their sizes");
    }
    if (op.resampling.sampling != Sampling::Linear) {
        const std::int32_t size = elementBytes(segment.result);
        return moveCall(site, segment, a,
                        {{narrow(input.depth()), size, elementBytes(a.coding), 0}},
                        {addResizeSide(site, kRows, 0), addResizeSide(site, kColumns, 0)});
    }
    const bool onBytes = a.coding && worksOnBytes(site, segment, a);
    const std::int32_t integerUnit =
        onBytes ? 1 << 10 : 1 << 11;  // Two weights and a byte fill 31 bits.
    const std::int32_t unit = a.coding ? integerUnit : 1 << 24;
    fs_kernel kernel = site.kernelOn(a);
    kernel.rows = addResizeSide(site, kRows, unit);
    kernel.columns = addResizeSide(site, kColumns, unit);
    kernel.outputs = narrow(input.depth());
    if (onBytes) {
        kernel.divisor = unit * unit;
        finishOnBytes(site, segment, kernel);
    } else if (a.coding) {
        finishScaled(site, segment, kernel, a.coding->scale / unit / unit);
    } else {
        site.finishReals(kernel, segment);
    }
    return {site.addKernel(kernel, Work::Interpolate, a.coding.has_value()), {site.id()}, a.use};
}

}  // namespace fitscope::firmware
