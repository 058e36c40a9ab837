#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/runtimes/tflm/calls.hpp"
#include "core/target/chip.hpp"

// What each set of kernels asks of the arena on a 32-bit chip. A set lists only where it differs
// from its base.
namespace fitscope::tflm {

using Scratch = std::vector<Bytes>;  // Not yet aligned, in the order in which the kernel asks.

// Why a kernel refuses a call.
struct Objection {
    std::string label;      // "int8 EXP"
    std::string complaint;  // Follows the runtime's name: "has no int8 EXP, only float32".
    std::string cure = {};  // A sentence.
};

// `of` gives nothing for a call that it leaves to later rows, and then to the base.
template <typename Answer>
struct Row {
    std::string_view kernels;  // Their names, with spaces between.
    std::optional<Answer> (*of)(const Call& call);
};

struct Record {
    std::string_view kernels;
    Bytes bytes = 0;
};

struct KernelTables {
    const KernelTables* base = nullptr;
    std::string_view versions;
    Bytes tensorBytes = 32;               // Of a TfLiteTensor.
    std::vector<Record> records = {};     // Options and state, kept for each operator.
    std::vector<Row<Bytes>> extras = {};  // Kept too, but only from when it is prepared.
    std::vector<Row<Scratch>> scratch = {};
    std::vector<Row<Objection>> limits = {};  // Beyond those that every set has.
    std::vector<Row<bool>> hazards = {};  // Calls that it may get wrong, so a rewrite makes none.

    [[nodiscard]] Bytes recordOf(const Call& call) const;
    [[nodiscard]] Bytes extrasOf(const Call& call) const;
    [[nodiscard]] Scratch scratchOf(const Call& call) const;
    [[nodiscard]] std::optional<Objection> objectionTo(const Call& call) const;
    [[nodiscard]] bool isHazard(const Call& call) const;
};

[[nodiscard]] const KernelTables& tablesOf(KernelSet kernels);

[[nodiscard]] const KernelTables& referenceTables();
[[nodiscard]] const KernelTables& cmsisPlainTables();
[[nodiscard]] const KernelTables& cmsisDspTables();
[[nodiscard]] const KernelTables& cmsisMveTables();
[[nodiscard]] const KernelTables& espGenericTables();
[[nodiscard]] const KernelTables& espS3Tables();
[[nodiscard]] const KernelTables& espP4Tables();

}  // namespace fitscope::tflm
