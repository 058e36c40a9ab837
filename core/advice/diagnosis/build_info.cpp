#include "core/advice/diagnosis/build_info.hpp"

#include <algorithm>
#include <map>

#include "core/base/encoding.hpp"
#include "core/base/json.hpp"
#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"

namespace fitscope::logs {
namespace {

constexpr int kMostBuildBuffers = 10'000;

struct BuildPool {
    std::string name;
    std::int64_t address = 0;
};

struct PlacedBuffer {
    Range addresses;
    OpRange life;
};

// ST's writer may leave out a field that is 0.
Bytes amountField(const Json& object, const std::string& key) {
    const Bytes amount = sizeField(object, key).value_or(0);
    if (amount > limits::kTensorBytes) {
        reject("\"{}\" is over the limit of {}", key, formatSize(limits::kTensorBytes));
    }
    return amount;
}

std::map<std::int64_t, BuildPool> readPools(const Json& document, Diagnosis& diagnosis) {
    const Json& entries = listField(document, "memory_pools");
    if (countOf(entries) > kMostPools) {
        reject("it lists over {} pools", kMostPools);
    }
    std::map<std::int64_t, BuildPool> pools;
    for (const Json& entry : entries) {
        const std::string name = textField(entry, "name", "an unnamed pool");
        const std::int64_t address = amountField(entry, "address");
        const std::int64_t apart = (countOf(pools) + 1) * (4 * limits::kTensorBytes);
        pools[amountField(entry, "id")] = {name, address > 0 ? address : apart};
        // A pool with subpools only joins others.
        const Bytes used = amountField(entry, "used_size_bytes");
        if (used > 0 && listField(entry, "subpools").empty()) {
            diagnosis.figures.push_back({"Used in " + shortened(name), used});
        }
    }
    return pools;
}

std::vector<PlacedBuffer> readBuffers(const Json& document, Diagnosis& diagnosis) {
    const std::map<std::int64_t, BuildPool> pools = readPools(document, diagnosis);
    std::vector<PlacedBuffer> placed;
    for (const Json& entry : listField(document, "buffers")) {
        if (flagField(entry, "is_param")) {
            continue;
        }
        const std::string name = textField(entry, "name", "unnamed");
        const auto pool = pools.find(amountField(entry, "mpool_id"));
        const auto epoch = [&](const char* key) {
            return static_cast<int>(
                std::min(amountField(objectField(entry, "epochs"), key), limits::kRecords));
        };
        if (pool == pools.end() || epoch("start") > epoch("end")) {
            reject("the buffer \"{}\" {}", shortened(name),
                   pool == pools.end() ? "lies in a pool that is not listed"
                                       : "ends before it starts");
        }
        const BuildBuffer buffer{name,
                                 pool->second.name,
                                 amountField(entry, "offset_start"),
                                 amountField(entry, "size_bytes"),
                                 {epoch("start"), epoch("end")}};
        const std::int64_t begin = pool->second.address + buffer.offset;
        placed.push_back({{begin, begin + buffer.bytes}, buffer.life});
        diagnosis.buffers.push_back(buffer);
        if (countOf(placed) > kMostBuildBuffers) {
            reject("it lists over {} activation buffers", formatCount(kMostBuildBuffers));
        }
    }
    if (placed.empty()) {
        reject("it lists no activation buffers");
    }
    std::ranges::stable_sort(diagnosis.buffers, std::greater(), &BuildBuffer::bytes);
    return placed;
}

// The most bytes alive in one epoch, and the first such epoch. ST lists a view beside its source,
// so addresses are counted and not buffers.
std::pair<Bytes, int> livePeak(std::vector<PlacedBuffer> placed) {
    std::ranges::sort(placed, {},
                      [](const PlacedBuffer& buffer) { return buffer.addresses.begin; });
    std::map<int, Bytes> aliveAt;
    for (const PlacedBuffer& buffer : placed) {
        aliveAt[buffer.life.first] = 0;
    }
    for (auto& [epoch, alive] : aliveAt) {
        std::int64_t covered = 0;
        for (const auto& [addresses, life] : placed) {
            if (life.holds(OpId(epoch))) {
                alive += Range{std::max(covered, addresses.begin), addresses.end}.size();
                covered = std::max(covered, addresses.end);
            }
        }
    }
    const auto peak =
        std::ranges::max_element(aliveAt, {}, [](const auto& at) { return at.second; });
    return {peak->second, peak->first};
}

std::optional<Explanation> explainEpochs(const Json& document) {
    int epochs = 0;
    int onCpu = 0;
    for (const Json& graph : listField(document, "graphs")) {
        for (const Json& node : listField(graph, "nodes")) {
            ++epochs;
            onCpu += textField(node, "mapping", "").starts_with("NODE_SW") ? 1 : 0;
        }
    }
    if (epochs == 0) {
        return std::nullopt;
    }
    return Explanation{"build_epochs", "Where the build runs",
                       fmt::format("An epoch is one run of chained hardware units, or one CPU "
                                   "operator. The CPU takes part in {} of this build's {}.",
                                   onCpu, counted(epochs, "epoch")),
                       Basis::Observed};
}

Explanation compareBuild(Bytes peak, Bytes largest, const Analysis& analysis) {
    const NeedBounds& bounds = analysis.memory.bounds.value();
    const Bytes ownPeak = bounds.peak;
    return {
        "beside_model",
        "The build beside this model",
        fmt::format("The build's live peak of {} is {:.2f} times the model's {}, and its largest "
                    "buffer has {}. fitscope's lower bound is {}. {}",
                    formatSize(peak), ratioOf(peak, ownPeak), formatSize(ownPeak),
                    formatSize(largest), formatNeed(bounds.least),
                    peak < bounds.least ? "The build lies below it: check that it is of this "
                                          "model, and if so, trust the build."
                                        : "The build lies above it, as expected: the compiler "
                                          "takes more where it has room."),
        Basis::Computed,
        {analysis.facts->peakOperator}};
}

}  // namespace

bool isBuildInfo(std::string_view text) {
    return mentions(text, "\"mpool_id\"") || mentions(text, "\"memory_pools\"");
}

void readBuildInfo(std::string_view text, Diagnosis& diagnosis) {
    text = trimmed(text);
    if (text.starts_with("```") && text.ends_with("```")) {  // Pasted from a forum.
        text = text.substr(0, text.size() - 3).substr(std::min(text.find('\n'), text.size() - 3));
    }
    const Json document = parseJson(text);
    if (const Json* footprint = findField(document, "memory_footprint")) {
        for (const char* key : {"activations", "weights"}) {
            if (findField(*footprint, key) != nullptr) {
                diagnosis.figures.push_back({capitalised(key), amountField(*footprint, key)});
            }
        }
    }
    const auto [peak, epoch] = livePeak(readBuffers(document, diagnosis));
    diagnosis.figures.push_back({"Alive at the peak", peak});
    const BuildBuffer& largest = diagnosis.buffers.front();
    diagnosis.explanations.push_back(
        {"build_peak", "The model compiled",
         fmt::format("It has {}, which peak in epoch {} at {}. The largest is {} ({}, in {}). "
                     "The pools' totals can be higher, because the compiler spreads buffers over "
                     "its banks for speed.",
                     counted(countOf(diagnosis.buffers), "activation buffer"), epoch,
                     formatSize(peak), shortened(largest.name), formatSize(largest.bytes),
                     shortened(largest.pool)),
         Basis::Computed});
    if (std::optional<Explanation> epochs = explainEpochs(document)) {
        diagnosis.explanations.push_back(std::move(*epochs));
    }
    if (diagnosis.analysis && !diagnosis.analysis->lowerBoundsOnly) {
        diagnosis.explanations.push_back(compareBuild(peak, largest.bytes, *diagnosis.analysis));
    }
}

}  // namespace fitscope::logs
