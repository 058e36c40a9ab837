#include "core/runtimes/tflm/sets/tables.hpp"

#include <array>

#include "core/base/text.hpp"

namespace fitscope::tflm {
namespace {

template <typename Answer>
std::optional<Answer> lookUp(const KernelTables* tables,
                             std::vector<Row<Answer>> KernelTables::* rows, const Call& call) {
    for (; tables != nullptr && !call.kernel.empty(); tables = tables->base) {
        for (const Row<Answer>& row : tables->*rows) {
            if (!listsWord(row.kernels, call.kernel)) {
                continue;
            }
            if (std::optional<Answer> answer = row.of(call)) {
                return answer;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

Bytes KernelTables::recordOf(const Call& call) const {
    for (const KernelTables* tables = this; tables != nullptr; tables = tables->base) {
        for (const Record& record : tables->records) {
            if (listsWord(record.kernels, call.kernel)) {
                return record.bytes;
            }
        }
    }
    return 0;
}

Bytes KernelTables::extrasOf(const Call& call) const {
    return lookUp(this, &KernelTables::extras, call).value_or(0);
}

Scratch KernelTables::scratchOf(const Call& call) const {
    return lookUp(this, &KernelTables::scratch, call).value_or(Scratch());
}

std::optional<Objection> KernelTables::objectionTo(const Call& call) const {
    return lookUp(this, &KernelTables::limits, call);
}

bool KernelTables::isHazard(const Call& call) const {
    return lookUp(this, &KernelTables::hazards, call).value_or(false);
}

const KernelTables& tablesOf(KernelSet kernels) {
    static constexpr std::array kSets = {referenceTables, cmsisPlainTables, cmsisDspTables,
                                         cmsisMveTables,  espGenericTables, espS3Tables,
                                         espP4Tables};
    return kSets.at(static_cast<std::size_t>(kernels))();
}

}  // namespace fitscope::tflm
