#include "core/runtimes/compiled.hpp"

namespace fitscope {

std::optional<Npu> npuOfOperator(std::string_view type) {
    for (const auto& [name, npu] : {std::pair{"ethos-u", Npu::EthosU},
                                    {"NeutronGraph", Npu::Neutron},
                                    {"edgetpu-custom-op", Npu::EdgeTpu}}) {
        if (type == name) {
            return npu;
        }
    }
    return std::nullopt;
}

std::optional<Npu> compiledFor(const Model& model) {
    for (const Body& body : model.bodies) {
        for (const Node& node : body.nodes) {
            if (node.isTfLiteCustom() && npuOfOperator(node.type)) {
                return npuOfOperator(node.type);
            }
        }
    }
    return std::nullopt;
}

}  // namespace fitscope
