#include "core/target/chip.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

struct Naming {
    std::string_view name;
    std::string_view title;
};

constexpr auto kKernelSetNamings = std::to_array<Naming>({
    {"reference", "The portable reference kernels"},
    {"cmsis-plain", "CMSIS-NN for Cortex-M0+ and M3"},
    {"cmsis-dsp", "CMSIS-NN for Cortex-M4, M7 and M33"},
    {"cmsis-mve", "CMSIS-NN for Cortex-M55 and M85"},
    {"esp-generic", "ESP-NN for the ESP32 and ESP32-C3"},
    {"esp-s3", "ESP-NN for the ESP32-S3"},
    {"esp-p4", "ESP-NN for the ESP32-P4"},
});

constexpr auto kNpuNamings = std::to_array<Naming>({
    {"none", "NPU"},
    {"neural-art", "Neural-ART NPU"},
    {"ethos-u", "Ethos-U NPU"},
    {"neutron", "Neutron NPU"},
    {"edge-tpu", "Edge TPU"},
});

std::vector<std::string> namesIn(std::span<const Naming> namings) {
    std::vector<std::string> names;
    for (const Naming& naming : namings) {
        names.emplace_back(naming.name);
    }
    return names;
}

template <typename Choice>
Result<Choice> choiceNamed(std::string_view text, std::span<const Naming> namings,
                           std::string_view noun) {
    const auto found = std::ranges::find(namings, lowercase(trimmed(text)), &Naming::name);
    if (found == namings.end()) {
        return badInput("there is no {} '{}'; choose from {}", noun, shortened(text),
                        join(namesIn(namings), ", "));
    }
    return static_cast<Choice>(found - namings.begin());
}

}  // namespace

std::vector<KernelSet> kernelSets() {
    std::vector<KernelSet> sets(kKernelSetNamings.size());
    for (std::size_t index = 0; index < sets.size(); ++index) {
        sets[index] = static_cast<KernelSet>(index);
    }
    return sets;
}

std::string_view nameOf(KernelSet kernels) {
    return kKernelSetNamings.at(static_cast<std::size_t>(kernels)).name;
}

std::string_view nameOf(Npu npu) {
    return kNpuNamings.at(static_cast<std::size_t>(npu)).name;
}

std::string_view titleOf(KernelSet kernels) {
    return kKernelSetNamings.at(static_cast<std::size_t>(kernels)).title;
}

std::string_view titleOf(Npu npu) {
    return kNpuNamings.at(static_cast<std::size_t>(npu)).title;
}

std::vector<std::string> kernelSetNames() {
    return namesIn(kKernelSetNamings);
}

std::vector<std::string> npuNames() {
    return namesIn(kNpuNamings);
}

Result<KernelSet> parseKernelSet(std::string_view text) {
    return choiceNamed<KernelSet>(text, kKernelSetNamings, "kernel set");
}

Result<Npu> parseNpu(std::string_view text) {
    return choiceNamed<Npu>(text, kNpuNamings, "NPU");
}

}  // namespace fitscope
