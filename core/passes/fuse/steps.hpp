#pragma once

#include <unordered_map>

#include "core/ops/meaning.hpp"
#include "core/passes/fuse/fuse.hpp"

namespace fitscope {

// A node that does work at run time.
struct Step {
    const Node* node = nullptr;
    Role role = Role::Other;
    std::vector<ValueId> reads;  // The activations, main input first, as the file names them.
    std::vector<ValueId> makes;
    std::optional<Family> standsFor = {};  // The activation that replaces several nodes,
    std::vector<const Node*> merged = {};  // and the others of them.
};

// One body without its dead, constant and vanishing nodes, and with decided branches inlined.
class Steps {
public:
    Steps(const Model& model, int body, const FusionRules& rules);

    [[nodiscard]] const std::vector<Step>& all() const { return steps_; }
    // The value that is really stored, behind any Identity or Dequantize.
    [[nodiscard]] ValueId stored(ValueId id) const;
    // The Dequantize that a reader of `id` looks through, if any.
    [[nodiscard]] const Node* dequantizerOf(ValueId id) const;
    [[nodiscard]] NodeId idOf(const Node& node) const { return nodeIds_.at(&node); }
    [[nodiscard]] bool isConstant(ValueId id) const;
    // Being an output of the body counts as a reader.
    [[nodiscard]] int readerCount(ValueId id) const;
    // The step that reads a value, if nothing else does.
    [[nodiscard]] const Step* onlyReader(ValueId id) const;

private:
    struct Link {
        ValueId source = ValueId::None;
        const Node* dequantizer = nullptr;
    };
    struct Readers {
        int count = 0;
        int lastStep = kNone;
    };

    void gather(int body);
    void link(ValueId from, ValueId to, const Node* dequantizer);
    [[nodiscard]] bool vanishes(const Node& node, Role role) const;
    [[nodiscard]] Step stepFor(const Node& node, Role role) const;
    void dropDeadSteps();
    void mergeTwinQuantizers();
    void mergeGatedActivations();
    [[nodiscard]] std::optional<Family> gateOf(ValueId gate, ValueId source,
                                               std::vector<const Node*>& nodes) const;
    void index();

    const Model& model_;
    FusionRules rules_;
    std::vector<ValueId> outputs_;
    std::vector<Step> steps_;
    std::unordered_map<ValueId, Link> links_;
    std::unordered_map<ValueId, Readers> readers_;
    std::unordered_map<ValueId, int> makers_;
    std::unordered_map<const Node*, NodeId> nodeIds_;
};

}  // namespace fitscope
