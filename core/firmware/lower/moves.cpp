#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"
#include "core/firmware/runtime/fitscope_kernels.h"
#include "core/graph/storage.hpp"

// Kernels that read one element for each that they write.
namespace fitscope::firmware {
namespace {

std::vector<std::int8_t> lookupTable(const Segment& segment, const Encoding& from, bool isTfLite) {
    const Encoding& to = segment.result.value();
    std::vector<std::int8_t> table;
    for (std::int32_t input = -128; input <= 127; ++input) {
        const float real = static_cast<float>(input - from.zero) * static_cast<float>(from.scale);
        const std::optional<std::int32_t> exact =
            isTfLite ? integerActivation(segment.own, from, to, input) : std::nullopt;
        const std::int32_t result =
            exact ? *exact
                  : fs_quantize(applySteps(segment.steps, real), static_cast<float>(to.scale),
                                to.zero, isTfLite ? 1 : 0);
        table.push_back(static_cast<std::int8_t>(std::clamp(result, -128, 127)));
    }
    return table;
}

// One loop for each axis within a pixel of the output. `shape` gives their counts.
template <typename StrideOf>
std::vector<fs_loop> loopsOver(const Site& site, const Segment& segment, const Shape& shape,
                               const StrideOf& strideOf) {
    const Source output = site.outputSource(segment.result);
    std::vector<fs_loop> loops;
    for (const int axis : site.innerAxes(site.output())) {
        loops.push_back(
            {narrow(shape.at(axis)), narrow(output.strides[axis]), narrow(strideOf(axis)), 0});
    }
    return loops;
}

std::vector<KernelCall> lowerConcat(Site& site, const Segment& segment,
                                    const std::vector<Source>& parts) {
    const int axis = site.op.axis;
    std::vector<KernelCall> calls;
    std::int64_t before = 0;
    for (const Source& part : parts) {
        std::array<std::int32_t, 2> sides = {FS_NONE, FS_NONE};
        const bool joins = site.op.reach == Reach::Join;
        if (joins) {
            sides.at(site.output().gridAxes[kRows] == axis ? kRows : kColumns) =
                site.addSide({.length = narrow(part.shape[axis]),
                              .kernel = 1,
                              .stride = 1,
                              .dilation = 1,
                              .pad = narrow(before),
                              .table = FS_NONE});
        }
        calls.push_back(moveCall(
            site, segment, part,
            loopsOver(site, segment, part.shape, [&](int each) { return part.strides[each]; }),
            sides));
        calls.back().out.offset =
            joins ? 0 : narrow(before * site.outputSource(segment.result).strides[axis]);
        before += part.shape[axis];
    }
    return calls;
}

KernelCall lowerSplit(Site& site, const Segment& segment, Source a) {
    for (int earlier = 0; earlier < site.outputIndex; ++earlier) {
        const Shape& shape = site.network.tensors[site.op.outputs[earlier]].shape.value();
        a.use.offset += narrow(shape[site.op.axis] * a.strides[site.op.axis]);
    }
    return moveCall(site, segment, a,
                    loopsOver(site, segment, site.output().shape.value(),
                              [&](int axis) { return a.strides[axis]; }));
}

double padValue(Site& site, const Node& node) {
    if (node.input(2) != ValueId::None) {
        const ConstantData data = site.values.constantAt(node, 2).read();
        return data.raw.empty() ? 0 : data.real(0);
    }
    const Attribute* given = node.attribute("value");
    return given != nullptr && !given->floats.empty() ? given->floats.front() : 0;
}

// The whole output is filled, and the input then copied over it.
KernelCall fillCall(Site& site, const Segment& segment, double value) {
    const float real = applySteps(segment.steps, static_cast<float>(value));
    Source fill{.coding = segment.result};
    fill.use.constant = {
        .pool = fill.coding ? FS_BYTES : FS_FLOATS, .ring_rows = 1, .columns = FS_NONE};
    if (const Coding& coding = fill.coding) {
        fill.use.constant.offset = site.code.bytes.add({static_cast<std::int8_t>(
            fs_quantize(real, static_cast<float>(coding->scale), coding->zero, 0))});
    } else {
        fill.use.constant.offset = 4 * site.code.floats.add({real});
    }
    return moveCall(
        site, {segment.node, {}, {}, segment.result}, fill,
        loopsOver(site, segment, site.output().shape.value(), [](int /*axis*/) { return 0; }));
}

// Along each axis, output i reads input i × stride − pad.
std::vector<KernelCall> lowerSelection(Site& site, const Segment& segment, Source a) {
    const Operator& op = site.op;
    if (op.sliding.size() != a.shape.size() || contains(op.carriedAxes, kNone)) {
        reject(
            "the runtime pads only with a constant, and slices only forwards and without dropping "
            "axes");
    }
    std::vector<KernelCall> calls;
    if (op.role == Role::Pad) {
        calls.push_back(fillCall(site, segment, padValue(site, *segment.node)));
    }
    Shape counts = site.output().shape.value();
    std::int64_t offset = 0;
    for (const int axis : site.innerAxes(site.output())) {
        const Sliding& step = op.sliding[axis];
        const std::int64_t first = std::max<std::int64_t>(ceilDivide(step.pad, step.stride), 0);
        counts[axis] =
            std::min(counts[axis], ceilDivide(a.shape[axis] + step.pad, step.stride)) - first;
        if (counts[axis] <= 0) {
            return calls;
        }
        offset += first * site.outputSource(segment.result).strides[axis];
        a.use.offset += narrow(((first * step.stride) - step.pad) * a.strides[axis]);
    }
    const auto strideOf = [&](int axis) {
        return counts[axis] > 1 ? a.strides[axis] * op.sliding[axis].stride : 0;
    };
    calls.push_back(
        moveCall(site, segment, a, loopsOver(site, segment, counts, strideOf),
                 {site.addSide(site.sideOf(kRows)), site.addSide(site.sideOf(kColumns))}));
    calls.back().out.offset = narrow(offset);
    return calls;
}

// Both tensors hold the same elements in the file's order. That order is cut wherever either of
// them is stored apart, and each piece becomes a loop.
std::vector<fs_loop> reorderingLoops(const Tensor& from, const Tensor& to, std::int32_t size) {
    std::set<std::int64_t> cuts = {1, to.elements()};
    for (const Tensor* tensor : {&from, &to}) {
        for (const StoredRun& run : storedRuns(*tensor)) {
            cuts.insert(run.fileStride);
        }
    }
    std::vector<fs_loop> loops;
    for (auto cut = cuts.begin(); std::next(cut) != cuts.end(); ++cut) {
        if (*std::next(cut) % *cut != 0) {
            reject("it reorders {} into {}, which no nested loops do",
                   formatShape(from.shape.value()), formatShape(to.shape.value()));
        }
        loops.push_back({narrow(*std::next(cut) / *cut), narrow(size * storedIndex(to, *cut)),
                         narrow(size * storedIndex(from, *cut)), 0});
    }
    std::ranges::sort(loops, std::greater(), &fs_loop::out);
    return loops;
}

}  // namespace

KernelCall moveCall(Site& site, const Segment& segment, const Source& a,
                    const std::vector<fs_loop>& loops, const std::array<std::int32_t, 2>& sides) {
    fs_kernel kernel = site.kernelOn(a);
    kernel.rows = sides[kRows];
    kernel.columns = sides[kColumns];
    site.setLoops(kernel, loops, elementBytes(segment.result));
    const bool copies = segment.steps.empty() && a.coding == segment.result;
    const bool looksUp =
        !copies && a.coding && segment.result &&
        std::ranges::all_of(segment.steps, [](const RealStep& step) { return step.period == 1; });
    if (looksUp) {
        kernel.table = site.code.bytes.addLater(
            256, [segment, from = a.coding.value(), lite = site.isTfLite()] {
                return lookupTable(segment, from, lite);
            });
    } else if (!copies) {
        site.finishReals(kernel, segment);
    }
    return {site.addKernel(kernel, Work::Move, copies || looksUp), {site.id()}, a.use};
}

KernelCall lowerUnary(Site& site, const Segment& segment, const Source& a) {
    const int rank = site.output().rank();
    return moveCall(site, segment, a,
                    loopsOver(site, segment, site.output().shape.value(),
                              [&](int axis) { return a.strideUnder(rank, axis); }));
}

std::vector<KernelCall> lowerMove(Site& site, const Segment& segment,
                                  const std::vector<Source>& sources) {
    const Operator& op = site.op;
    const Source& a = sources.at(0);
    if (op.role == Role::View) {
        const std::int32_t size = elementBytes(a.coding);
        const Tensor& root = site.network.tensors[site.network.rootOf(op.inputs.at(0))];
        return {moveCall(
            site, segment, a,
            site.whole() ? reorderingLoops(root, site.output(), size)
                         : std::vector<fs_loop>{{narrow(site.output().depth()), size, size, 0}})};
    }
    if (isOneOf(op.role, {Role::Pad, Role::Slice})) {
        return lowerSelection(site, segment, a);
    }
    if (op.carriedAxes.size() != a.shape.size()) {
        reject("its axes are not known beforehand");
    }
    if (op.role == Role::Concat) {
        return lowerConcat(site, segment, sources);
    }
    if (op.role == Role::Split) {
        return {lowerSplit(site, segment, a)};
    }
    const auto strideOf = [&](int axis) {
        return a.strides[std::ranges::find(op.carriedAxes, axis) - op.carriedAxes.begin()];
    };
    return {moveCall(site, segment, a,
                     loopsOver(site, segment, site.output().shape.value(), strideOf))};
}

}  // namespace fitscope::firmware
