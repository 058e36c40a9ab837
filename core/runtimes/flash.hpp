#pragma once

#include <map>
#include <mutex>
#include <stop_token>

#include "core/graph/model.hpp"
#include "core/plan/plan.hpp"
#include "core/runtimes/runtime.hpp"

// The size of a compiled plan in flash: the weights, and the tables that TiGrIS writes.
namespace fitscope {

// Everything but the weights.
[[nodiscard]] Bytes planTableBytes(const Network& network, const std::vector<Stage>& stages,
                                   const std::string& modelPath);
// What the bytes of a .tflite file go to. The weights come first.
[[nodiscard]] std::vector<FlashPart> partsOfFile(const Model& model, Bytes weights, Bytes file);
// By operator. A shared weight counts where it is first used.
[[nodiscard]] std::vector<Bytes> weightsByOperator(const Network& network);

// Each weight rounded up to 16 bytes, a shared one once.
[[nodiscard]] Bytes paddedWeightBytes(const Network& network);

// The weights of some operators as one unpacked block, each starting on 16 bytes.
[[nodiscard]] Bytes weightBlockBytes(const Network& network, OpRange ops);
// That block in LZ4's block format, from the real weights; empty if they cannot be read.
[[nodiscard]] std::optional<Bytes> compressedBlockBytes(const Model& model, const Network& network,
                                                        OpRange ops,
                                                        const std::stop_token& stop = {});
// What stands in for the weights, given each block's compressed size.
[[nodiscard]] Bytes compressedWeightBytes(const std::vector<Bytes>& blocks);

// The two above, for a runtime that plans again and again: each block is compressed only once.
class WeightCompressor {
public:
    WeightCompressor(const Model& model, const Network& network)
        : model_(model), network_(network) {}

    [[nodiscard]] std::optional<Bytes> bytesOf(const std::vector<OpRange>& blocks) const;

private:
    const Model& model_;
    const Network& network_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<int, int>, std::optional<Bytes>> known_;
};

}  // namespace fitscope
