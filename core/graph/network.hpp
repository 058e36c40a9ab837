#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/ranges.hpp"
#include "core/graph/family.hpp"
#include "core/graph/model.hpp"
#include "core/graph/role.hpp"

// The operators that a runtime executes and the activations that it stores, after fusing.
namespace fitscope {

// NOLINTBEGIN(performance-enum-size): indices.
enum class TensorId : std::int32_t { None = -1 };
enum class WeightId : std::int32_t {};
// NOLINTEND(performance-enum-size)
template <typename Item>
using ByTensor = IdVector<TensorId, Item>;
inline constexpr int kNone = -1;

// A tensor is a grid of pixels; a pixel holds all channels and the batch.
inline constexpr int kRows = 0;
inline constexpr int kColumns = 1;
using GridAxes = std::array<int, 2>;
using GridSize = std::array<std::int64_t, 2>;

struct Tensor {
    std::string name;
    std::optional<Shape> shape = {};  // Empty when the size cannot be known.
    DataType type = DataType::Unknown;
    GridAxes gridAxes = {kNone, kNone};
    TensorId viewOf = TensorId::None;  // The tensor that owns its storage.
    std::optional<Quantization> quantization = {};
    // The model's value whose bytes it holds. None for one that fusing or a what-if made up.
    ValueId value = ValueId::None;

    // 0 when the size is unknown, which makes every sum a lower bound.
    [[nodiscard]] Bytes bytes() const { return shape ? storageBytes(*shape, type) : 0; }
    [[nodiscard]] std::int64_t elements() const { return shape ? elementCount(*shape) : 0; }
    [[nodiscard]] std::int64_t extent(int axis) const {
        return gridAxes[axis] == kNone || !shape ? 1 : (*shape)[gridAxes[axis]];
    }
    [[nodiscard]] GridSize grid() const { return {extent(kRows), extent(kColumns)}; }
    [[nodiscard]] std::int64_t pixels() const { return extent(kRows) * extent(kColumns); }
    [[nodiscard]] Bytes pixelBytes() const { return bytes() / pixels(); }
    [[nodiscard]] std::int64_t depth() const { return elements() / pixels(); }
    [[nodiscard]] bool hasGrid() const { return gridAxes[kRows] != kNone; }
    [[nodiscard]] int rank() const { return shape ? countOf(*shape) : 0; }
};

enum class WeightUse : std::uint8_t { Filter, Bias, Operand };

struct Weight {
    std::int64_t elements = 0;
    DataType type = DataType::Float32;
    WeightUse use = WeightUse::Operand;
    std::int64_t scaleCount = 0;
    ValueId value = ValueId::None;  // As stored, behind any Dequantize. None if it is made up.

    [[nodiscard]] Bytes bytes() const { return storageBytes({&elements, 1}, type); }
};

// Which input pixels an output pixel needs.
enum class Reach : std::uint8_t {
    Whole,     // All of them: the operator is a stage of its own.
    PerPixel,  // The same one.
    Slide,     // A window: convolution, pooling, Pad and Slice.
    Spread,    // Transposed convolution.
    Resample,
    Join,     // A Concat along rows or columns: the same pixel of the input that covers it.
    Reduce,   // It loops over its input, into accumulators.
    View,     // None: it shares its input's storage.
    Source,   // None: it receives a streamed input.
    Unsized,  // Not known, so it is assumed to need nothing.
};

struct Sliding {
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t pad = 0;  // Leading. Negative for a Slice.

    [[nodiscard]] std::int64_t span() const { return (dilation * (kernel - 1)) + 1; }
    bool operator==(const Sliding&) const = default;
};

enum class Coordinates : std::uint8_t {
    HalfPixel,
    PyTorchHalfPixel,
    Asymmetric,
    AlignCorners,
    Centres
};
enum class Sampling : std::uint8_t { Linear, Floor, Ceil, RoundDown, RoundUp };

// How a source position is worked out. TFLite's ways can land on another pixel than the exact one.
enum class Stepping : std::uint8_t { Exact, SinglePrecision, TenBits };

struct Resampling {
    Coordinates coordinates = Coordinates::HalfPixel;
    Sampling sampling = Sampling::RoundDown;
    Stepping stepping = Stepping::Exact;
};

// How an operator's own type spells its quantization.
enum class Quantizing : std::uint8_t {
    Outside,    // Not at all: it is float, or its tensors or neighbours hold the scales.
    QOperator,  // Scales are among its inputs, as in QLinearConv.
    Dynamic,    // They come from the data, as in DynamicQuantizeLinear and MatMulInteger.
};

// Work that an operator does beside its own.
struct FusedStep {
    Family family = Family::Other;
    Coefficients coefficients = {};

    bool operator==(const FusedStep&) const = default;
};

struct Operator {
    std::string name;
    std::string type;  // As the file spells it. It is for showing; ask `family` what it is.
    Family family = Family::Other;
    Coefficients coefficients = {};
    Quantizing quantizing = Quantizing::Outside;
    std::vector<FusedStep> fused;
    // The nodes whose work it does, in running order, and the one that it is named after. One that
    // a what-if made up has none.
    std::vector<NodeId> nodes;
    std::optional<NodeId> mainNode;
    Role role = Role::Other;
    Reach reach = Reach::Whole;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<WeightId> weights;
    std::int64_t macs = 0;

    // For each axis of the first input: the output axis that it becomes, or kNone if it is mixed.
    std::vector<int> carriedAxes;
    std::vector<Sliding> sliding;       // By axis of the first input; may be empty.
    GridAxes ownGrid = {kNone, kNone};  // The spatial axes, where the operator defines them.
    Resampling resampling;
    std::int64_t groups = 1;
    int axis = 0;  // Of a Concat or Split.

    [[nodiscard]] std::vector<std::string> fusedNames() const;
};

struct Network {
    Format format = Format::Onnx;
    std::vector<Operator> operators;
    ByTensor<Tensor> tensors;
    IdVector<WeightId, Weight> weights;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<Tensor> states;  // Resident from one inference to the next.

    [[nodiscard]] int size() const { return countOf(operators); }
    [[nodiscard]] OpRange ops() const { return {0, size() - 1}; }
    [[nodiscard]] TensorId rootOf(TensorId id) const {
        return tensors[id].viewOf == TensorId::None ? id : tensors[id].viewOf;
    }
    [[nodiscard]] const Tensor& inputOf(const Operator& op) const {
        return tensors[op.inputs.at(0)];
    }
    [[nodiscard]] const Tensor& outputOf(const Operator& op) const {
        return tensors[op.outputs.at(0)];
    }
    // The pixels that an operator loops over; one if it runs whole.
    [[nodiscard]] GridSize loopGrid(const Operator& op) const;
    [[nodiscard]] Sliding slidingOf(const Operator& op, int axis) const;
    // Where an input of a Join begins in its output.
    [[nodiscard]] std::int64_t joinOffset(const Operator& op, int input, int axis) const;
    [[nodiscard]] Bytes weightBytes(const Operator& op) const;
    [[nodiscard]] const Weight* weightOf(const Operator& op, WeightUse use) const;
    [[nodiscard]] Bytes accumulatorBytes(const Operator& op) const;

    // Totals count a shared weight once.
    [[nodiscard]] Bytes weightBytes() const;
    [[nodiscard]] std::int64_t parameterCount() const;
    [[nodiscard]] std::int64_t macs() const;
    [[nodiscard]] Bytes stateBytes() const;
    [[nodiscard]] bool fullySized() const;
    // The type that holds most activation elements.
    [[nodiscard]] DataType mainType() const;

    TensorId add(Tensor tensor) { return tensors.add(std::move(tensor)); }
    WeightId add(Weight weight) { return weights.add(weight); }
};

[[nodiscard]] constexpr bool isTileable(Reach reach) {
    return reach != Reach::Whole && reach != Reach::View && reach != Reach::Unsized;
}

// Gives an operator another family, and that family's name as its type.
inline void becomeA(Family family, Operator& op) {
    op.family = family;
    op.type = nameOf(family);
}

// For each node of a model's main graph, the operator that does its work, if any does.
[[nodiscard]] std::vector<std::optional<OpId>> operatorsOfNodes(const Model& model,
                                                                const Network& network);

// Drops operators that reach no output, and tensors and weights that nothing uses.
void removeUnused(Network& network, bool keepOperators = false);

}  // namespace fitscope
