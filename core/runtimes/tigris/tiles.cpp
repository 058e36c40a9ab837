#include "core/runtimes/tigris/tiles.hpp"

#include <algorithm>

namespace fitscope::tigris {
namespace {

Patch flatPatch(TensorId id, Bytes bytes, BufferKind kind = BufferKind::Tile) {
    return {id, {1, 1}, aligned(bytes, kAlignment), kind};
}

// Tiles one operator.
class Tiler {
public:
    Tiler(const Graph& graph, int index, Bytes budget)
        : network_(graph.network),
          op_(network_.operators[index]),
          form_(graph.forms[index]),
          input_(network_.inputOf(op_)),
          output_(network_.outputOf(op_)),
          inputs_(op_.inputs),
          budget_(budget) {
        std::ranges::sort(inputs_);
        inputs_.erase(std::ranges::unique(inputs_).begin(), inputs_.end());
    }

    [[nodiscard]] TileChoice choose() const {
        if (form_ == Form::Product) {
            const std::int64_t rows = input_.elements() / input_.shape.value_or(Shape{1}).back();
            return tallest(rows, [&](std::int64_t height) { return productBand(height, rows); });
        }
        if (form_ == Form::Average) {
            TileChoice band = tallest(input_.extent(kRows),
                                      [&](std::int64_t height) { return averageBand(height); });
            return fits(band) ? band : bestChannelGroups();
        }
        if (form_ == Form::Spread) {
            return largestArea();
        }
        TileChoice band = tallest(output_.extent(kRows), [&](std::int64_t height) {
            return spatialTile({height, output_.extent(kColumns)});
        });
        return fits(band) || form_ == Form::Resize ? band : largestArea();
    }

private:
    [[nodiscard]] bool fits(const TileChoice& choice) const { return choice.bytes() <= budget_; }

    template <typename Band>
    [[nodiscard]] TileChoice tallest(std::int64_t rows, const Band& band) const {
        const std::int64_t height =
            largestThatFits(rows, [&](std::int64_t tried) { return fits(band(tried)); });
        return band(std::max<std::int64_t>(height, 1));
    }

    // The inputs that TiGrIS reserves for so many outputs, which can be more than are read.
    [[nodiscard]] std::int64_t charged(const Tensor& input, int axis, std::int64_t outputs) const {
        const std::int64_t extent = input.extent(axis);
        if (axis == kColumns && outputs == output_.extent(kColumns) && form_ != Form::Spread) {
            return extent;
        }
        const Sliding window = network_.slidingOf(op_, axis);
        if (form_ == Form::Spread) {
            return std::min(extent,
                            ((outputs + window.span() + window.stride - 1) / window.stride) + 2);
        }
        if (form_ == Form::Resize) {
            const std::int64_t taps = op_.resampling.sampling == Sampling::Linear ? 2 : 1;
            const std::int64_t passed = ceilDivide((outputs - 1) * extent, output_.extent(axis));
            return std::min(extent, outputs == 1 ? taps : taps + passed + 1);
        }
        return std::min(extent, cappedMultiply(outputs - 1, window.stride) + window.span());
    }

    [[nodiscard]] TileChoice spatialTile(GridSize size) const {
        const auto [height, width] = size;
        TileChoice choice{.tile = {{.height = height, .width = width},
                                   ceilDivide(output_.extent(kRows), height) *
                                       ceilDivide(output_.extent(kColumns), width)}};
        choice.patches.reserve(inputs_.size() + 1);
        for (const TensorId id : inputs_) {
            const Tensor& input = network_.tensors[id];
            choice.patches.push_back(patchOf(
                network_, id, {charged(input, kRows, height), charged(input, kColumns, width)}));
        }
        choice.patches.push_back(patchOf(network_, op_.outputs[0], size));
        return choice;
    }

    // On a tie, the lower one. Each turn finds the tallest tile of the next narrower width.
    [[nodiscard]] TileChoice largestArea() const {
        GridSize best = {1, 1};
        std::int64_t width = output_.extent(kColumns);
        for (std::int64_t height = 1; height <= output_.extent(kRows); ++height) {
            width = largestThatFits(
                width, [&](std::int64_t tried) { return fits(spatialTile({height, tried})); });
            if (width == 0) {
                break;
            }
            height = largestThatFits(output_.extent(kRows), [&](std::int64_t tried) {
                return fits(spatialTile({tried, width}));
            });
            if (height * width > best[kRows] * best[kColumns]) {
                best = {height, width};
            }
        }
        return spatialTile(best);
    }

    [[nodiscard]] TileChoice productBand(std::int64_t height, std::int64_t rows) const {
        TileChoice choice{
            .tile = {{.height = height}, ceilDivide(rows, height)},
            .patches = {flatPatch(op_.inputs[0], height * ceilDivide(input_.bytes(), rows)),
                        flatPatch(op_.outputs[0], height * ceilDivide(output_.bytes(), rows))}};
        for (const TensorId id : std::span(op_.inputs).subspan(1)) {
            choice.patches.push_back(flatPatch(id, network_.tensors[id].bytes()));
        }
        return choice;
    }

    [[nodiscard]] TileChoice averageBand(std::int64_t height) const {
        const std::int64_t width = input_.extent(kColumns);
        return {{{.height = height, .width = width}, ceilDivide(input_.extent(kRows), height)},
                {patchOf(network_, op_.inputs[0], {height, width}),
                 flatPatch(op_.outputs[0], 4 * input_.depth(), BufferKind::Accumulator),
                 flatPatch(op_.outputs[0], output_.bytes())}};
    }

    [[nodiscard]] TileChoice channelGroup(std::int64_t channels, std::int64_t positions) const {
        const Bytes pixel = storageBytes({&channels, 1}, input_.type);
        const std::int64_t width = std::min(positions, input_.extent(kColumns));
        return {{{.height = positions / width, .width = width},
                 ceilDivide(input_.depth(), channels) * ceilDivide(input_.pixels(), positions)},
                {flatPatch(op_.inputs[0], positions * pixel),
                 flatPatch(op_.outputs[0], 4 * channels, BufferKind::Accumulator),
                 flatPatch(op_.outputs[0], pixel)}};
    }

    // Fewest tiles, then fewest groups, then the largest group.
    [[nodiscard]] TileChoice bestChannelGroups() const {
        GridSize best = {1, 1};
        std::int64_t fewest = kUnlimited;
        for (std::int64_t channels = std::min(input_.depth(), budget_ / 4); channels > 0;
             --channels) {
            const Bytes pixel = storageBytes({&channels, 1}, input_.type);
            const Bytes room =
                budget_ - aligned(4 * channels, kAlignment) - aligned(pixel, kAlignment);
            const std::int64_t positions =
                std::min(input_.pixels(), room / kAlignment * kAlignment / pixel);
            if (positions < 1) {
                continue;
            }
            const std::int64_t tiles =
                ceilDivide(input_.depth(), channels) * ceilDivide(input_.pixels(), positions);
            if (tiles < fewest) {
                fewest = tiles;
                best = {channels, positions};
            }
        }
        return channelGroup(best[0], best[1]);
    }

    const Network& network_;
    const Operator& op_;
    Form form_;
    const Tensor& input_;
    const Tensor& output_;
    std::vector<TensorId> inputs_;  // Without repeats.
    Bytes budget_;
};

}  // namespace

Bytes TileChoice::bytes() const {
    Bytes total = 0;
    for (const Patch& patch : patches) {
        total = cappedAdd(total, patch.bytes);
    }
    return total;
}

Patch patchOf(const Network& network, TensorId id, GridSize size) {
    return {id, size, aligned(patchBytes(network.tensors[id], size), kAlignment)};
}

std::optional<TileChoice> chooseTile(const Graph& graph, OpId op, Bytes budget) {
    if (graph.forms[op] == Form::Whole) {
        return std::nullopt;
    }
    return Tiler(graph, op, budget).choose();
}

}  // namespace fitscope::tigris
