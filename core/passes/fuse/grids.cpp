#include "core/passes/fuse/grids.hpp"

#include <algorithm>
#include <queue>

#include "core/base/limits.hpp"
#include "core/graph/lifetimes.hpp"

namespace fitscope {
namespace {

constexpr GridAxes kNoGrid = {kNone, kNone};

// For each axis of an input, the axis of the outputs that it becomes.
std::vector<int> axisMap(const Network& network, const Operator& op, int input) {
    const Tensor& from = network.tensors[op.inputs[input]];
    std::vector<int> map(from.rank(), kNone);
    if (op.outputs.empty()) {
        return map;
    }
    if (isElementwise(op.role)) {
        const Tensor& to = network.outputOf(op);
        const int shift = to.rank() - from.rank();
        for (int axis = 0; shift >= 0 && axis < from.rank(); ++axis) {
            if (from.shape.value()[axis] == to.shape.value()[axis + shift]) {
                map[axis] = axis + shift;
            }
        }
    } else if ((input == 0 || op.role == Role::Concat) && op.carriedAxes.size() == map.size()) {
        map = op.carriedAxes;
    }
    return map;
}

std::optional<GridAxes> mapGrid(const GridAxes& grid, const std::vector<int>& map, bool backwards) {
    GridAxes mapped = kNoGrid;
    for (const int axis : {kRows, kColumns}) {
        if (grid[axis] == kNone) {
            continue;
        }
        const auto source = std::ranges::find(map, grid[axis]);
        if (!backwards) {
            mapped[axis] = map[grid[axis]];
        } else if (source != map.end()) {
            mapped[axis] = static_cast<int>(source - map.begin());
        }
        if (mapped[axis] == kNone) {
            return std::nullopt;
        }
    }
    return mapped;
}

class GridFinder {
public:
    explicit GridFinder(Network& network)
        : network_(network), settled_(network.tensors.size()), links_(network.tensors.size()) {
        for (const Operator& op : network.operators) {
            for (int input = 0; input < countOf(op.inputs) && !op.outputs.empty(); ++input) {
                const std::vector<int> map = axisMap(network, op, input);
                for (std::size_t at = 0; at < (input == 0 ? op.outputs.size() : 1); ++at) {
                    links_[op.inputs[input]].push_back({op.outputs[at], map, false});
                    links_[op.outputs[at]].push_back({op.inputs[input], map, true});
                }
            }
        }
    }

    void run() {
        for (const bool resizes : {false, true}) {
            for (const Operator& op : network_.operators) {
                if (op.ownGrid != kNoGrid && !op.inputs.empty() && !op.outputs.empty() &&
                    resizes == (op.role == Role::Resize)) {
                    settle(op.inputs[0], op.ownGrid);
                    settle(op.outputs[0],
                           network_.outputOf(op).rank() == network_.inputOf(op).rank() ? op.ownGrid
                                                                                       : kNoGrid);
                }
            }
            spread();
        }
        const GridAxes image = network_.format == Format::Onnx ? GridAxes{2, 3} : GridAxes{1, 2};
        for (const TensorId id : network_.tensors.ids()) {
            const int rank = network_.tensors[id].rank();
            if (rank == 3 || rank == 4) {
                settle(id, rank == 4 ? image : GridAxes{1, kNone});
                spread();
            }
        }
    }

private:
    struct Link {
        TensorId other;
        std::vector<int> map;
        bool backwards;
    };

    void settle(TensorId id, const GridAxes& grid) {
        Tensor& tensor = network_.tensors[id];
        if (settled_[id]) {
            return;
        }
        settled_[id] = true;
        // A pixel must be a whole number of bytes.
        const bool divisible = tensor.elements() > 0 && bitWidth(tensor.type) % 8 == 0;
        if (divisible && grid[kRows] != kNone && std::ranges::all_of(grid, [&](int axis) {
                return axis == kNone ||
                       (axis < tensor.rank() && tensor.shape.value()[axis] <= limits::kTiledAxis);
            })) {
            tensor.gridAxes = grid;
            waiting_.push(id);
        }
    }

    void spread() {
        for (; !waiting_.empty(); waiting_.pop()) {
            const TensorId id = waiting_.front();
            for (const Link& link : links_[id]) {
                if (const auto grid =
                        mapGrid(network_.tensors[id].gridAxes, link.map, link.backwards)) {
                    settle(link.other, *grid);
                }
            }
        }
    }

    Network& network_;
    ByTensor<bool> settled_;
    ByTensor<std::vector<Link>> links_;
    std::queue<TensorId> waiting_;
};

// Whether an input's rows and columns are those of the output, or are broadcast over them.
bool linesUp(const Network& network, const Operator& op, int input) {
    const Tensor& from = network.tensors[op.inputs[input]];
    const Tensor& to = network.outputOf(op);
    const std::vector<int> map = axisMap(network, op, input);
    if (input == 0 || op.role == Role::Concat) {
        if (!isElementwise(op.role)) {
            return mapGrid(from.gridAxes, map, false) == to.gridAxes;
        }
    } else if (!isElementwise(op.role)) {
        return from.elements() == 1;  // A scale or zero point that is computed at run time.
    }
    return std::ranges::all_of(std::array{kRows, kColumns}, [&](int axis) {
        const bool varies = to.extent(axis) > 1 && contains(map, to.gridAxes[axis]);
        return varies
                   ? from.gridAxes[axis] != kNone && map[from.gridAxes[axis]] == to.gridAxes[axis]
                   : from.extent(axis) == 1;
    });
}

bool reducesGrid(const Network& network, const Operator& op) {
    const Tensor& input = network.inputOf(op);
    if (op.inputs.size() != 1 || op.outputs.size() != 1 || !input.hasGrid() ||
        countOf(op.carriedAxes) != input.rank() || network.outputOf(op).pixels() != 1 ||
        network.outputOf(op).elements() != input.depth()) {
        return false;
    }
    return std::ranges::all_of(std::array{kRows, kColumns}, [&](int axis) {
        const Sliding window = network.slidingOf(op, axis);
        if (op.role == Role::Pool) {
            return window.dilation == 1 && window.pad == 0 && window.kernel == input.extent(axis);
        }
        return input.extent(axis) == 1 || op.carriedAxes[input.gridAxes[axis]] == kNone;
    });
}

bool joinsAlongGrid(const Network& network, const Operator& op) {
    const Tensor& output = network.outputOf(op);
    return op.role == Role::Concat && op.weights.empty() && !op.carriedAxes.empty() &&
           !hasTooManyParts(network, op) && contains(output.gridAxes, op.axis) &&
           std::ranges::all_of(op.inputs, [&](TensorId id) {
               return network.tensors[id].gridAxes == output.gridAxes;
           });
}

Reach reachByRole(const Network& network, const Operator& op) {
    const bool slides = countOf(op.sliding) == network.inputOf(op).rank();
    switch (op.role) {
        case Role::Conv:
        case Role::Pool:
        case Role::Pad:
        case Role::Slice:
            return slides ? Reach::Slide : Reach::Whole;
        case Role::ConvTranspose:
            return slides ? Reach::Spread : Reach::Whole;
        case Role::Resize:
            return Reach::Resample;
        default:
            return isElementwise(op.role) ||
                           network.inputOf(op).grid() == network.outputOf(op).grid()
                       ? Reach::PerPixel
                       : Reach::Whole;
    }
}

Reach reachOf(const Network& network, const Operator& op) {
    if (op.inputs.empty() || op.outputs.empty() ||
        isOneOf(op.role, {Role::Other, Role::Random, Role::State, Role::Control})) {
        return Reach::Whole;
    }
    const auto sized = [&](TensorId id) { return network.tensors[id].shape.has_value(); };
    if (!std::ranges::all_of(op.inputs, sized) || !std::ranges::all_of(op.outputs, sized)) {
        return Reach::Unsized;
    }
    const Tensor& output = network.outputOf(op);
    if (output.viewOf != TensorId::None) {
        return Reach::View;
    }
    if (isOneOf(op.role, {Role::GlobalPool, Role::Reduce, Role::Pool}) &&
        reducesGrid(network, op)) {
        return Reach::Reduce;
    }
    if (joinsAlongGrid(network, op)) {
        return Reach::Join;
    }
    bool tiles = output.hasGrid() && std::ranges::all_of(op.outputs, [&](TensorId id) {
                     return network.tensors[id].gridAxes == output.gridAxes &&
                            network.tensors[id].grid() == output.grid();
                 });
    for (int input = 0; input < countOf(op.inputs); ++input) {
        tiles = tiles && linesUp(network, op, input);
    }
    return tiles ? reachByRole(network, op) : Reach::Whole;
}

// A channel shuffle is Reshape, Transpose, Reshape. As views, the Reshapes would each end a stage;
// as per-pixel work, all three fuse with their neighbours.
void turnShufflesIntoWork(Network& network) {
    const ByTensor<std::vector<OpId>> readers = readersOf(network);
    const auto next = [&](const Operator& op, Role role) -> const Operator* {
        const bool single = op.outputs.size() == 1 && readers[op.outputs[0]].size() == 1;
        const Operator* reader = single ? &network.operators[readers[op.outputs[0]][0]] : nullptr;
        return reader != nullptr && reader->role == role ? reader : nullptr;
    };
    const auto keepsGrid = [&](const Operator* op) {
        return op != nullptr && op->inputs.size() == 1 && op->outputs.size() == 1 &&
               network.outputOf(*op).gridAxes[kColumns] != kNone && linesUp(network, *op, 0);
    };
    for (const Operator& op : network.operators) {
        const Operator* transpose = op.role == Role::View ? next(op, Role::Transpose) : nullptr;
        const Operator* merge = keepsGrid(transpose) ? next(*transpose, Role::View) : nullptr;
        if (keepsGrid(merge) && keepsGrid(&op)) {
            network.tensors[op.outputs[0]].viewOf = TensorId::None;
            network.tensors[merge->outputs[0]].viewOf = TensorId::None;
        } else if (op.role == Role::View && op.outputs.size() == 1 &&
                   network.outputOf(op).viewOf != TensorId::None) {
            network.tensors[op.outputs[0]].viewOf = network.rootOf(op.inputs[0]);
        }
    }
}

}  // namespace

bool hasTooManyParts(const Network& network, const Operator& op) {
    constexpr std::int64_t kMostLookups = 1 << 21;  // Each row of the output looks at every part.
    if (op.role != Role::Concat || op.outputs.empty() || countOf(op.inputs) <= 64) {
        return false;
    }
    const Tensor& output = network.outputOf(op);
    return output.shape && contains(output.gridAxes, op.axis) &&
           cappedMultiply(countOf(op.inputs), output.shape->at(op.axis)) > kMostLookups;
}

void assignGrids(Network& network) {
    GridFinder(network).run();
    turnShufflesIntoWork(network);
    assignReach(network);
}

void assignReach(Network& network) {
    for (Operator& op : network.operators) {
        op.reach = reachOf(network, op);
    }
}

}  // namespace fitscope
