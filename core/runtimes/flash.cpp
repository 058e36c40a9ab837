#include "core/runtimes/flash.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <lz4.h>

#include "core/base/cancel.hpp"
#include "core/base/limits.hpp"
#include "core/graph/lifetimes.hpp"
#include "core/import/constants.hpp"

namespace fitscope {
namespace {

std::int64_t indexEntries(const Network& network, const std::vector<Stage>& stages) {
    const Lifetimes lifetimes(network, Views::Copy);
    std::int64_t entries = countOf(network.inputs) + countOf(network.outputs);
    ByTensor<int> listedFor(network.tensors.size(), kNone);
    for (const Stage& stage : stages) {
        for (const OpId index : stage.ops) {
            const Operator& op = network.operators[index];
            entries += 1 + countOf(op.inputs) + countOf(op.outputs);
            entries += std::ranges::count_if(op.inputs, [&](TensorId id) {
                return lifetimes.born(id) < stage.ops.first &&
                       std::exchange(listedFor[id], indexOf(stage.ops.first)) != stage.ops.first;
            });
            entries += std::ranges::count_if(
                op.outputs, [&](TensorId id) { return lifetimes.dies(id) > stage.ops.last; });
        }
    }
    return entries;
}

Bytes nameTableBytes(const Network& network, const std::string& modelPath) {
    Bytes bytes = countOf(fromPath(toPath(modelPath).stem())) + 1;
    for (const std::vector<TensorId>* ids : {&network.inputs, &network.outputs}) {
        for (const TensorId id : *ids) {
            bytes += countOf(network.tensors[id].name) + 1;
        }
    }
    return bytes;
}

// Scales, and the attributes of each Add.
Bytes quantizationTableBytes(const Network& network) {
    Bytes scales = 4 + (Bytes{24} * countOf(network.tensors));
    Bytes attributes = 0;
    for (const Operator& op : network.operators) {
        if (const Weight* filter = network.weightOf(op, WeightUse::Filter)) {
            scales += 8 * std::max<std::int64_t>(filter->scaleCount - 1, 0);
        }
        attributes += op.family == Family::Add ? 32 : 0;
    }
    return aligned(scales) + attributes;
}

std::vector<WeightId> weightsOfBlock(const Network& network, OpRange ops) {
    std::vector<WeightId> ids;
    for (const OpId index : ops) {
        const std::vector<WeightId>& own = network.operators[index].weights;
        ids.insert(ids.end(), own.begin(), own.end());
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
}

}  // namespace

Bytes planTableBytes(const Network& network, const std::vector<Stage>& stages,
                     const std::string& modelPath) {
    const bool quantized = isInteger(network.mainType());
    std::int64_t axes = 0;
    for (const Tensor& tensor : network.tensors) {
        axes += tensor.rank();
    }
    const std::int64_t tiles = std::ranges::count_if(
        stages, [](const Stage& stage) { return stage.tile && !stage.chain; });
    Bytes total = quantized ? quantizationTableBytes(network) : 0;
    for (const Bytes table :
         {quantized ? Bytes{136} : Bytes{120}, Bytes{16} * countOf(network.tensors), 4 * axes,
          Bytes{38} * network.size(), Bytes{12} * countOf(network.weights),
          Bytes{28} * countOf(stages), 24 * tiles, 2 * indexEntries(network, stages),
          nameTableBytes(network, modelPath)}) {
        total += aligned(table);
    }
    return total;
}

std::vector<FlashPart> partsOfFile(const Model& model, Bytes weights, Bytes file) {
    constexpr Bytes kScaleAndZeroPoint = 4 + 8;
    Bytes scales = 0;
    Bytes names = 0;
    std::set<Bytes> lists;  // By offset, as a file may store equal ones once.
    const auto onceOf = [&](const Payload& list) {
        return lists.insert(list.offset).second ? list.length : 0;
    };
    for (const Value& value : model.values) {
        if (value.channelScales) {
            scales += onceOf(value.channelScales->scales) + onceOf(value.channelScales->zeroPoints);
        } else if (value.quantization) {
            scales += kScaleAndZeroPoint;
        }
        names += value.name.empty() ? 0 : aligned(4 + countOf(value.name) + 1, 4);
    }
    std::vector<FlashPart> parts = {{"weights", weights},
                                    {"scales and zero points", scales},
                                    {"tensor names", names},
                                    {"structure", file}};
    for (FlashPart& part : parts) {
        part.bytes = std::min(part.bytes, file);
        file -= part.bytes;
    }
    return parts;
}

std::vector<Bytes> weightsByOperator(const Network& network) {
    IdVector<WeightId, int> uses(network.weights.size());
    std::vector<Bytes> bytes(network.size());
    for (const OpId op : network.ops()) {
        for (const WeightId id : network.operators[op].weights) {
            bytes[op] += uses[id]++ == 0 ? network.weights[id].bytes() : 0;
        }
    }
    return bytes;
}

Bytes paddedWeightBytes(const Network& network) {
    Bytes total = 0;
    for (const Weight& weight : network.weights) {
        total = cappedAdd(total, aligned(weight.bytes()));
    }
    return total;
}

Bytes weightBlockBytes(const Network& network, OpRange ops) {
    Bytes total = 0;
    for (const WeightId id : weightsOfBlock(network, ops)) {
        total = cappedAdd(aligned(total), network.weights[id].bytes());
    }
    return total;
}

std::optional<Bytes> compressedBlockBytes(const Model& model, const Network& network, OpRange ops,
                                          const std::stop_token& stop) {
    if (weightBlockBytes(network, ops) > LZ4_MAX_INPUT_SIZE) {
        return std::nullopt;
    }
    std::string block;
    Bytes unread = 0;  // Biases and small constants that folding made. They count in full.
    for (const WeightId id : weightsOfBlock(network, ops)) {
        throwIfStopped(stop);
        const Weight& weight = network.weights[id];
        if (weight.value == ValueId::None || !model[weight.value].payload) {
            if (weight.use != WeightUse::Bias && weight.elements > limits::kFoldedElements) {
                return std::nullopt;
            }
            unread += aligned(weight.bytes());
            continue;
        }
        const Result<Elements> elements = readElements(model[weight.value]);
        if (!elements) {
            return std::nullopt;
        }
        block.resize(aligned(countOf(block)));
        block += elements->bytes;
    }
    if (block.empty()) {
        return unread;
    }
    std::string packed(LZ4_compressBound(countOf(block)), '\0');
    return unread +
           LZ4_compress_default(block.data(), packed.data(), countOf(block), countOf(packed));
}

Bytes compressedWeightBytes(const std::vector<Bytes>& blocks) {
    Bytes total = 4;
    for (const Bytes block : blocks) {
        total += block == 0 ? 0 : 20 + block;
    }
    return aligned(total);
}

std::optional<Bytes> WeightCompressor::bytesOf(const std::vector<OpRange>& blocks) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Bytes> sizes;
    for (const OpRange& ops : blocks) {
        const auto [known, isNew] = known_.try_emplace({ops.first, ops.last});
        std::optional<Bytes>& size = known->second;
        if (isNew) {
            size = compressedBlockBytes(model_, network_, ops);
        }
        if (!size) {
            return std::nullopt;
        }
        sizes.push_back(*size);
    }
    return compressedWeightBytes(sizes);
}

}  // namespace fitscope
