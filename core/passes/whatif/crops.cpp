#include "core/passes/whatif/crops.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/sizes.hpp"
#include "core/graph/regions.hpp"
#include "core/passes/whatif/image.hpp"

namespace fitscope {
namespace {

// Evenly spread. A crop computes what the whole does only if it starts at a multiple of the stride.
Shape originsAlong(std::int64_t length, std::int64_t crop, std::int64_t stride) {
    const std::int64_t count = cropsAlong(length, crop);
    const std::int64_t grain = stride <= crop / 4 ? stride : 1;
    Shape origins(count, length - crop);
    for (std::int64_t at = 0; at + 1 < count; ++at) {
        const double even = ratioOf(at, count - 1) * static_cast<double>(length - crop);
        origins[at] = std::llround(even) / grain * grain;
    }
    return origins;
}

// For each index of each tensor on one axis, the input that it depends on.
ByTensor<std::vector<Range>> dependenciesOn(const Network& network, TensorId input, int axis) {
    ByTensor<std::vector<Range>> reach(network.tensors.size());
    for (std::int64_t at = 0; at < network.tensors[input].extent(axis); ++at) {
        reach[input].push_back({at, at + 1});
    }
    for (const Operator& op : network.operators) {
        std::vector<Range> own(network.outputOf(op).extent(axis));
        for (int operand = 0; operand < countOf(op.inputs); ++operand) {
            const std::vector<Range>& from = reach[op.inputs[operand]];
            const InputWindow window(network, op, operand, axis);
            for (int at = 0; at < countOf(own) && !from.empty(); ++at) {
                const Range read = window.at(at);
                own[at] = hullOf(own[at], hullOf(from[read.begin], from[read.end - 1]));
            }
        }
        for (const TensorId id : op.outputs) {
            reach[id] = own;
        }
    }
    return reach;
}

double unchangedShare(const std::vector<Range>& reach, const Shape& origins, std::int64_t crop,
                      std::int64_t stride) {
    const auto length = static_cast<double>(origins.back() + crop);
    int unchanged = 0;
    auto nearest = origins.begin();
    for (int at = 0; at < countOf(reach); ++at) {
        const double centre = length * (at + 0.5) / countOf(reach);
        while (nearest + 1 != origins.end() &&
               2 * centre > static_cast<double>(nearest[0] + nearest[1] + crop)) {
            ++nearest;
        }
        const bool inside = overlapOf(reach[at], {*nearest, *nearest + crop}) == reach[at];
        unchanged += inside && *nearest % stride == 0 ? 1 : 0;
    }
    return ratioOf(unchanged, countOf(reach));
}

}  // namespace

std::string Crops::effect() const {
    if (!receptiveField || !changedShare) {
        return "Results change near the seams.";
    }
    const std::string field = fmt::format("An output pixel depends on up to {}×{} of the input",
                                          (*receptiveField)[kRows], (*receptiveField)[kColumns]);
    if (*changedShare == 0) {
        return field + ", which lies within its crop, so no result changes.";
    }
    return fmt::format("{}, so {} of the output can change.", field,
                       *changedShare == 1 ? "all" : formatShare(*changedShare));
}

Crops layOutCrops(const Network& network, TensorId input, GridSize size) {
    constexpr std::int64_t kMostIndices = 4'000'000;
    const GridSize stride = totalStride(network);
    Crops crops{size};
    std::int64_t indices = 0;
    for (const int axis : {kRows, kColumns}) {
        crops.origins.at(axis) =
            originsAlong(network.tensors[input].extent(axis), size[axis], stride[axis]);
        for (const Tensor& tensor : network.tensors) {
            indices = cappedAdd(indices, tensor.extent(axis));
        }
    }
    if (indices > kMostIndices || network.outputs.empty()) {
        return crops;
    }
    GridSize field = {1, 1};
    ByTensor<double> unchanged(network.tensors.size(), 1);
    for (const int axis : {kRows, kColumns}) {
        const ByTensor<std::vector<Range>> reach = dependenciesOn(network, input, axis);
        for (const TensorId id : network.outputs) {
            unchanged[id] *=
                unchangedShare(reach[id], crops.origins.at(axis), size[axis], stride[axis]);
            for (const Range& range : reach[id]) {
                field[axis] = std::max(field[axis], range.size());
            }
        }
    }
    crops.receptiveField = field;
    crops.changedShare = 1 - std::ranges::min(unchanged);
    return crops;
}

}  // namespace fitscope
