#include "core/runtimes/neural_art/mpool.hpp"

#include "core/base/encoding.hpp"
#include "core/base/ranges.hpp"
#include "core/base/rejection.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/runtimes/neural_art/neural_art.hpp"

namespace fitscope {
namespace {

constexpr Bytes kAddressSpace = 4 * kGiB;

Bytes unitOf(const std::string& magnitude) {
    if (magnitude == "BYTES") {
        return 1;
    }
    if (magnitude != "KBYTES" && magnitude != "MBYTES") {
        reject(R"(a "magnitude" is BYTES, KBYTES or MBYTES, not "{}")", shortened(magnitude));
    }
    return magnitude == "KBYTES" ? kKiB : kMiB;
}

// {"value": "448", "magnitude": "KBYTES"}, capped at the address space. ST's compiler leaves out
// a value of 0 and a magnitude of bytes when it saves a copy.
Bytes amountOf(const Json& amount) {
    requireKnownFields(amount, "value magnitude");
    const Json* value = findField(amount, "value");
    std::string text = "0";
    if (value != nullptr) {
        text = lowercase(trimmed(value->is_string() ? value->get<std::string>() : value->dump()));
    }
    const bool hexadecimal = text.starts_with("0x");
    const std::string_view digits = std::string_view(text).substr(hexadecimal ? 2 : 0);
    if (digits.empty() ||
        digits.find_first_not_of(hexadecimal ? "0123456789abcdef" : "0123456789") !=
            std::string::npos) {
        reject(R"(the "value" {} is not a whole number)", shortened(text));
    }
    const std::int64_t count = parseInteger(digits, hexadecimal ? 16 : 10).value_or(kUnlimited);
    const Bytes unit = unitOf(textField(amount, "magnitude", "BYTES"));
    return std::min(std::min(count, kAddressSpace) * unit, kAddressSpace);
}

PoolKind kindOfMempool(const Json& properties) {
    const std::string rights = textField(properties, "rights");
    if (rights == "ACC_READ") {
        return PoolKind::Flash;
    }
    if (rights != "ACC_WRITE") {
        reject(R"("rights" is ACC_READ or ACC_WRITE, not "{}")", shortened(rights));
    }
    const std::string latency = textField(properties, "latency", "LOW");
    if (!listsWord("LOW MID HIGH", latency)) {
        reject(R"("latency" is LOW, MID or HIGH, not "{}")", shortened(latency));
    }
    return latency == "HIGH" ? PoolKind::Slow : PoolKind::Fast;
}

// Empty for an unused pool, and for the compiler's own boundless one.
std::optional<Pool> readMempool(const Json& entry, const std::string& name) {
    const Bytes size = amountOf(objectField(entry, "size"));
    if (size == 0 || size == kAddressSpace) {
        return std::nullopt;
    }
    Pool pool{.name = name, .bytes = size, .kind = kindOfMempool(objectField(entry, "prop"))};
    if (findField(entry, "offset") != nullptr) {
        pool.address = amountOf(objectField(entry, "offset"));
    }
    return pool;
}

}  // namespace

Board boardFromMpool(const Json& document) {
    const Json& entries = listField(objectField(document, "memory"), "mempools");
    if (entries.empty() || countOf(entries) > kMostPools) {
        reject(R"("mempools" must list from 1 to {} pools)", kMostPools);
    }
    Board board{.kernels = KernelSet::CmsisMve, .npu = Npu::NeuralArt};
    for (const Json& entry : entries) {
        const std::string name = textField(entry, "name", textField(entry, "fname", "unnamed"));
        const auto pool = catchRejection([&] { return readMempool(entry, name); });
        if (!pool) {
            reject(R"(in the pool "{}", {})", shortened(name), pool.error().cause);
        }
        if (const std::optional<Pool>& used = *pool) {
            board.pools.push_back(*used);
        }
    }
    board.runtime = neural_art::kName;
    board.budgets = {.fast = totalOf(board.pools, PoolKind::Fast),
                     .slow = totalOf(board.pools, PoolKind::Slow),
                     .flash = totalOf(board.pools, PoolKind::Flash)};
    board.note = "The pools that this .mpool file gives to ST's Neural-ART compiler.";
    return board;
}

}  // namespace fitscope
