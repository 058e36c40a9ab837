#pragma once

#include <memory>

#include "core/base/patchwork.hpp"
#include "core/passes/rewrite/source.hpp"

// Writes a model again in its own format, with the steps of a draft in place of its operators, and
// with the input shapes and integer ends that its Model has. All else in the file survives, or is
// refused by name.
namespace fitscope::write {

struct Order {
    const rewrite::Source& source;
    const rewrite::Draft& draft;
    const rewrite::ByPart<Bytes>& offsets;  // For an offline plan. Empty keeps any that it has.
    bool strip = false;                     // Leave out the names and ranges that no kernel reads.
};

struct Written {
    Patchwork content;
    std::vector<int> stepOfNode;  // By a node's place in the file; kNone for one that is no step.
};

[[nodiscard]] Result<Written> writeModel(const Order& order);

// For writeModel. They reject what they cannot write.
[[nodiscard]] Written writeTfLite(const Order& order);
[[nodiscard]] Written writeOnnx(const Order& order);

// Whether the Model differs from its file, whatever the draft.
[[nodiscard]] bool isEdited(const Model& model);

// The model's own file. It rejects one that has changed.
[[nodiscard]] std::string readOriginal(const Model& model, Range stretch);

}  // namespace fitscope::write
