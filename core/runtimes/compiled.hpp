#pragma once

#include <optional>
#include <string_view>

#include "core/graph/model.hpp"
#include "core/target/chip.hpp"

// Models that an NPU's compiler has rewritten: Vela, Neutron's converter or the Edge TPU's.
namespace fitscope {

// The NPU that runs a TFLite custom operator of this name.
[[nodiscard]] std::optional<Npu> npuOfOperator(std::string_view type);
[[nodiscard]] std::optional<Npu> compiledFor(const Model& model);

}  // namespace fitscope
