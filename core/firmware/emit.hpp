#pragma once

#include <string>
#include <vector>

#include "core/firmware/machine.hpp"

// A program as C source. No text from the model becomes code.
namespace fitscope::firmware {

struct SourceFile {
    std::string path;  // Within the folder.
    std::string text;
};

// Every file that is emitted has this near its top.
inline constexpr std::string_view kEmittedMark = "Copyright 2026 The fitscope authors. You may use";

// Nothing that is left can end a comment, continue a line or form a trigraph.
[[nodiscard]] std::string inComment(std::string_view text);

// Whether it can be the prefix of the files, functions and macros.
[[nodiscard]] Status checkName(std::string_view name);

// `origin` names the model's file, for a comment.
[[nodiscard]] std::vector<SourceFile> emitSources(const Program& program, const Weights& weights,
                                                  const std::string& name,
                                                  const std::string& origin);

}  // namespace fitscope::firmware
