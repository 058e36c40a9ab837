#include "tests/support/network_builder.hpp"

#include "core/passes/fuse/grids.hpp"

namespace fitscope::test {

TensorId NetworkBuilder::input(std::int64_t channels, std::int64_t height, std::int64_t width) {
    network_.inputs.push_back(network_.add(Tensor{fmt::format("x{}", network_.inputs.size()),
                                                  Shape{1, channels, height, width}, type_}));
    return network_.inputs.back();
}

Operator& NetworkBuilder::append(const std::string& type, Role role,
                                 const std::vector<TensorId>& inputs, const Shape& shape) {
    const std::string name = fmt::format("{}_{}", type, network_.size());
    network_.operators.push_back({.name = name,
                                  .type = type,
                                  .family = familyNamed(type),
                                  .role = role,
                                  .inputs = inputs,
                                  .outputs = {network_.add(Tensor{name + "_out", shape, type_})},
                                  .carriedAxes = {0, kNone, 2, 3},
                                  .axis = 1});
    return network_.operators.back();
}

Operator& NetworkBuilder::slide(const std::string& type, Role role, TensorId x,
                                std::int64_t channels, const Window& window) {
    Sliding sliding{window.kernel, window.stride, window.dilation};
    sliding.pad = window.before.value_or((sliding.span() - 1) / 2);
    const std::int64_t padding = sliding.pad + window.after.value_or(sliding.pad);
    const auto length = [&](std::int64_t size) {
        return role == Role::ConvTranspose
                   ? ((size - 1) * window.stride) + sliding.span() - padding
                   : ((size + padding - sliding.span()) / window.stride) + 1;
    };
    Operator& op = append(type, role, {x}, {1, channels, length(shape(x)[2]), length(shape(x)[3])});
    op.sliding = {{}, {}, sliding, sliding};
    op.ownGrid = {2, 3};
    return op;
}

TensorId NetworkBuilder::withFilter(Operator& op, std::int64_t elements, std::int64_t uses) {
    op.weights = {network_.add(Weight{elements, type_, WeightUse::Filter})};
    op.macs = elements * uses;
    return op.outputs[0];
}

TensorId NetworkBuilder::conv(TensorId x, std::int64_t channels, const Window& window) {
    Operator& op = slide("Conv", Role::Conv, x, channels, window);
    return withFilter(op, channels * shape(x)[1] * window.kernel * window.kernel,
                      elementCount(shape(op.outputs[0])) / channels);
}

TensorId NetworkBuilder::depthwise(TensorId x, const Window& window) {
    Operator& op = slide("Conv", Role::Conv, x, shape(x)[1], window);
    op.groups = shape(x)[1];
    return withFilter(op, op.groups * window.kernel * window.kernel,
                      elementCount(shape(op.outputs[0])) / op.groups);
}

TensorId NetworkBuilder::maxPool(TensorId x, const Window& window) {
    Operator& op = slide("MaxPool", Role::Pool, x, shape(x)[1], window);
    op.carriedAxes[1] = 1;
    return op.outputs[0];
}

TensorId NetworkBuilder::convTranspose(TensorId x, std::int64_t channels, const Window& window) {
    Operator& op = slide("ConvTranspose", Role::ConvTranspose, x, channels, window);
    return withFilter(op, channels * shape(x)[1] * window.kernel * window.kernel,
                      shape(x)[2] * shape(x)[3]);
}

TensorId NetworkBuilder::resize(TensorId x, GridSize size, Resampling resampling) {
    Operator& op =
        append("Resize", Role::Resize, {x}, {1, shape(x)[1], size[kRows], size[kColumns]});
    op.carriedAxes[1] = 1;
    op.ownGrid = {2, 3};
    op.resampling = resampling;
    return op.outputs[0];
}

TensorId NetworkBuilder::upsample(TensorId x, std::int64_t factor) {
    return resize(x, {shape(x)[2] * factor, shape(x)[3] * factor},
                  {Coordinates::Asymmetric, Sampling::Floor});
}

TensorId NetworkBuilder::relu(TensorId x) {
    return append("Relu", Role::Activation, {x}, Shape(shape(x))).outputs[0];
}

TensorId NetworkBuilder::add(TensorId a, TensorId b) {
    return append("Add", Role::Arithmetic, {a, b}, Shape(std::max(shape(a), shape(b)))).outputs[0];
}

TensorId NetworkBuilder::concat(const std::vector<TensorId>& parts) {
    Shape joined = shape(parts[0]);
    joined[1] = 0;
    for (const TensorId part : parts) {
        joined[1] += shape(part)[1];
    }
    return append("Concat", Role::Concat, parts, joined).outputs[0];
}

TensorId NetworkBuilder::stack(TensorId top, TensorId bottom) {
    Shape joined = shape(top);
    joined[2] += shape(bottom)[2];
    Operator& op = append("Concat", Role::Concat, {top, bottom}, joined);
    op.carriedAxes = {0, 1, kNone, 3};
    op.axis = 2;
    return op.outputs[0];
}

std::pair<TensorId, TensorId> NetworkBuilder::split(TensorId x) {
    Shape part = shape(x);
    part[1] /= 2;
    Operator& op = append("Split", Role::Split, {x}, part);
    part[1] = shape(x)[1] - part[1];
    op.outputs.push_back(network_.add(Tensor{op.name + "_rest", part, type_}));
    return {op.outputs[0], op.outputs[1]};
}

TensorId NetworkBuilder::globalPool(TensorId x) {
    Operator& op = append("GlobalAveragePool", Role::GlobalPool, {x}, {1, shape(x)[1], 1, 1});
    op.carriedAxes = {0, 1, kNone, kNone};
    op.ownGrid = {2, 3};
    return op.outputs[0];
}

TensorId NetworkBuilder::flatten(TensorId x) {
    Operator& op = append("Flatten", Role::View, {x}, {1, elementCount(shape(x))});
    op.carriedAxes = {0, kNone, kNone, kNone};
    network_.tensors.back().viewOf = network_.rootOf(x);
    return op.outputs[0];
}

TensorId NetworkBuilder::dense(TensorId x, std::int64_t features) {
    Operator& op = append("Gemm", Role::Dense, {x}, {1, features});
    op.carriedAxes = {0, kNone};
    return withFilter(op, shape(x)[1] * features, 1);
}

Network NetworkBuilder::build(const std::vector<TensorId>& outputs) const {
    Network network = network_;
    network.outputs = outputs;
    removeUnused(network);
    assignGrids(network);
    return network;
}

}  // namespace fitscope::test
