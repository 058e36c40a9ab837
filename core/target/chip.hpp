#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.hpp"

// What a chip offers beside its memory.
namespace fitscope {

// The operator implementations that a runtime is built with. All are for 32-bit chips.
enum class KernelSet : std::uint8_t {
    Reference,
    CmsisPlain,
    CmsisDsp,
    CmsisMve,
    EspGeneric,
    EspS3,
    EspP4
};

enum class Npu : std::uint8_t { None, NeuralArt, EthosU, Neutron, EdgeTpu };

[[nodiscard]] std::vector<KernelSet> kernelSets();
// As it is typed: "cmsis-dsp", "ethos-u".
[[nodiscard]] std::string_view nameOf(KernelSet kernels);
[[nodiscard]] std::string_view nameOf(Npu npu);
// "CMSIS-NN for Cortex-M4, M7 and M33", "Ethos-U NPU"
[[nodiscard]] std::string_view titleOf(KernelSet kernels);
[[nodiscard]] std::string_view titleOf(Npu npu);
[[nodiscard]] std::vector<std::string> kernelSetNames();
[[nodiscard]] std::vector<std::string> npuNames();
[[nodiscard]] Result<KernelSet> parseKernelSet(std::string_view text);
[[nodiscard]] Result<Npu> parseNpu(std::string_view text);

}  // namespace fitscope
