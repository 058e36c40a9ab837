#include <algorithm>
#include <numeric>

#include "core/check/checker.hpp"
#include "core/plan/stream.hpp"

namespace fitscope {
namespace {

bool isSafeAlias(const Network& network, const Buffer& inner, const Buffer& outer) {
    const Operator& op = network.operators[inner.life.last];
    if (op.outputs != std::vector{outer.tensor} || outer.life.first != inner.life.last) {
        return false;
    }
    Bytes before = 0;
    int uses = 0;
    bool inPlace = false;
    for (const TensorId id : op.inputs) {
        const Tensor& input = network.tensors[id];
        if (network.rootOf(id) == inner.tensor) {
            ++uses;
            const bool sameSize =
                input.shape == network.outputOf(op).shape && inner.bytes == outer.bytes;
            inPlace = op.role == Role::Concat
                          ? inner.offset == outer.offset + before
                          : isElementwise(op.role) && sameSize && inner.offset == outer.offset;
        }
        before += input.bytes();
    }
    return inPlace && uses == 1;
}

Status checkBuffer(const Network& network, const Plan& plan, const Buffer& buffer) {
    const Bytes top = buffer.pool == Memory::Fast ? plan.fastBytes : plan.slowBytes;
    if (buffer.offset % kBufferAlignment != 0 || buffer.offset < 0 ||
        buffer.offset + buffer.bytes > top) {
        return badInput("buffer '{}' is misplaced", buffer.name);
    }
    if (buffer.life.first < 0 || buffer.life.last >= network.size()) {
        return badInput("buffer '{}' outlives the plan", buffer.name);
    }
    if (buffer.tensor != TensorId::None) {
        const Tensor& tensor = network.tensors[buffer.tensor];
        Bytes content =
            buffer.kind == BufferKind::Accumulator ? 4 * tensor.elements() : tensor.bytes();
        if (buffer.kind == BufferKind::Tile) {
            content = buffer.tile[kRows] * buffer.tile[kColumns] * tensor.pixelBytes();
        }
        if (content > buffer.bytes) {
            return badInput("buffer '{}' is too short", buffer.name);
        }
    }

    return {};
}

Status checkApart(const std::vector<Buffer>& buffers) {
    std::vector<int> order(buffers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) { return buffers[index].life.first; });
    std::vector<int> alive;
    for (const int index : order) {
        const Buffer& a = buffers[index];
        std::erase_if(alive, [&](int other) { return buffers[other].life.last < a.life.first; });
        for (const int other : alive) {
            const Buffer& b = buffers[other];
            const bool overlap =
                std::max(a.offset, b.offset) < std::min(a.offset + a.bytes, b.offset + b.bytes);
            if (a.pool == b.pool && overlap && a.aliasOf != other && b.aliasOf != index) {
                return badInput("buffers '{}' and '{}' overlap", a.name, b.name);
            }
        }
        alive.push_back(index);
    }
    return {};
}

}  // namespace

Status checkBounds(const Network& network, const Plan& plan) {
    int next = 0;
    for (const Stage& stage : plan.stages) {
        next = stage.ops.first == next && stage.ops.size() > 0 ? stage.ops.last + 1 : kNone;
    }
    if (next != network.size()) {
        return badInput("the stages do not cover each operator once");
    }
    for (const Buffer& buffer : plan.buffers) {
        if (Status status = checkBuffer(network, plan, buffer); !status) {
            return status;
        }
    }
    return {};
}

Status checkPlacement(const Network& network, const Plan& plan) {
    Status status = checkBounds(network, plan);
    if (status && plan.intake) {
        return checkPlacement(withStreamSource(network, plan.intake->input),
                              showStreamSource(plan));
    }
    for (const Buffer& buffer : plan.buffers) {
        if (status && buffer.aliasOf != kNone &&
            !isSafeAlias(network, buffer, plan.buffers[buffer.aliasOf])) {
            return badInput("buffer '{}' is an unsafe alias", buffer.name);
        }
    }
    return status.and_then([&] { return checkApart(plan.buffers); });
}

}  // namespace fitscope
