#pragma once

#include <onnx/onnx_pb.h>

#include "core/write/writer.hpp"

namespace fitscope::write {

// An ONNX file with its graph open to change. Weights stay where they are until it is saved.
class OnnxFile {
public:
    // Rejects a file that has changed, or that cannot be written again.
    explicit OnnxFile(const Model& model);

    // Without the initializers that the file had. Those that are added to it follow them.
    [[nodiscard]] onnx::GraphProto& graph() { return graph_; }
    [[nodiscard]] std::int64_t irVersion() const { return rest_.ir_version(); }
    [[nodiscard]] std::int64_t opset() const;
    // Weights in other files are brought in, so that the new one can lie in any folder.
    [[nodiscard]] Patchwork content() const;

private:
    void addInitializer(Range place, const Value* external);

    const Model& model_;
    onnx::ModelProto rest_;  // Without its graph.
    onnx::GraphProto graph_;
    Patchwork initializers_;
};

}  // namespace fitscope::write
