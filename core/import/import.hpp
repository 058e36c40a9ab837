#pragma once

#include <istream>
#include <stop_token>

#include "core/base/patchwork.hpp"
#include "core/base/result.hpp"
#include "core/graph/model.hpp"

namespace fitscope {

// Reads an ONNX or TFLite file, told apart by content. Weights are not read, and nothing is kept
// open. Shapes come from inferShapes.
[[nodiscard]] Result<Model> importModel(const std::string& path, const std::stop_token& stop = {});
// The same from a seekable stream of `size` bytes. `path` names it and locates external data.
[[nodiscard]] Result<Model> importModel(std::istream& stream, Bytes size, const std::string& path,
                                        const std::stop_token& stop = {});

// The same from content that is in no file yet. It keeps the content, for its weights.
[[nodiscard]] Result<Model> importModel(const std::shared_ptr<const Patchwork>& content,
                                        const std::string& path, const std::stop_token& stop = {});

}  // namespace fitscope
