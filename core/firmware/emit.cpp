#include "core/firmware/emit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"

namespace fitscope::firmware {
namespace {

// The runtime and the templates, as they lie beside this file.
const std::vector<SourceFile>& shippedFiles() {
    static const std::vector<SourceFile> kFiles = {
#include "firmware_files.inc"
    };
    return kFiles;
}

std::string literalOf(float number) {
    if (std::isnan(number)) {
        return "NAN";
    }
    if (std::isinf(number)) {
        return number < 0 ? "-HUGE_VALF" : "HUGE_VALF";
    }
    const std::string digits = fmt::format("{}", number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

template <std::integral Integer>
std::string literalOf(Integer number) {
    const std::int64_t wide = +number;
    return wide == INT32_MIN ? "INT32_MIN" : fmt::format_int(wide).str();
}

// Each table's entries are made of 32-bit words alone.
template <typename Entry>
    requires std::is_class_v<Entry>
std::string literalOf(const Entry& entry) {
    const auto words = std::bit_cast<std::array<std::int32_t, sizeof(Entry) / 4>>(entry);
    if constexpr (std::is_same_v<Entry, fs_task>) {
        return fmt::format("{{{}, {{{}}}}}", fmt::join(words.begin(), words.end() - 3, ", "),
                           fmt::join(entry.operands, ", "));
    } else {
        return fmt::format("{{{}}}", fmt::join(words, ", "));
    }
}

// C has no empty arrays.
template <typename Entry>
void addTable(std::string& text, std::string_view type, std::string_view name,
              const std::vector<Entry>& entries) {
    constexpr std::size_t kLineLength = 96;
    text += fmt::format("static const {} {}[] = {{", type, name);
    std::size_t line = kLineLength;
    const std::vector<Entry> filler(entries.empty() ? 1 : 0);
    for (const Entry& entry : entries.empty() ? filler : entries) {
        const std::string literal = literalOf(entry) + ",";
        if (line + literal.size() > kLineLength) {
            text += "\n    ";
            line = 0;
        }
        text += literal;
        line += literal.size();
    }
    text += "\n};\n\n";
}

std::string tablesText(const Program& program, const Weights& weights) {
    const Code& code = *program.code;
    std::string text;
    addTable(text, "fs_stage", "stages", program.stages);
    addTable(text, "fs_task", "tasks", program.tasks);
    addTable(text, "fs_schedule", "schedules", program.schedules);
    addTable(text, "uint16_t", "ranges", program.ranges);
    addTable(text, "fs_operand", "operands", program.operands);
    addTable(text, "fs_kernel", "kernels", code.kernels.all());
    addTable(text, "fs_side", "sides", code.sides.all());
    addTable(text, "fs_loop", "loops", code.loops.all());
    addTable(text, "fs_step", "steps", code.steps.all());
    addTable(text, "fs_end", "ends", program.ends);
    addTable(text, "int8_t", "bytes", weights.bytes);
    addTable(text, "int32_t", "words", weights.words);
    addTable(text, "float", "floats", weights.floats);
    text += "static const fs_routine routines[] = {\n";
    for (const Routine& routine : code.routines) {
        text += fmt::format("    {},\n", routine.name);
    }
    return text + (code.routines.empty() ? "    NULL,\n};" : "};");
}

std::string placeInWords(const fs_end& entry) {
    if (entry.pool == FS_STREAMED) {
        return "It is streamed: read_row is asked for each row";
    }
    return entry.pool == FS_NONE
               ? "Nothing reads it"
               : fmt::format("It lies in the {} pool", entry.pool == FS_FAST ? "fast" : "slow");
}

std::string endText(const std::string& macro, const End& end, const fs_end& entry) {
    std::string text = fmt::format(
        "/* \"{}\" is {} {} in the file, and is stored as {} {}.\n * {}. */\n", inComment(end.name),
        nameOf(end.fileType), formatShape(end.fileShape), end.coding ? "int8" : "float32",
        formatShape(end.storedShape), placeInWords(entry));
    text += fmt::format("#define {}_BYTES {}\n", macro, entry.bytes);
    if (entry.pool == FS_FAST || entry.pool == FS_SLOW) {
        text += fmt::format("#define {}_OFFSET {}\n", macro, entry.offset);
    }
    if (end.coding) {
        text += fmt::format("#define {0}_SCALE {1}\n#define {0}_ZERO_POINT ({2})\n", macro,
                            literalOf(static_cast<float>(end.coding->scale)), end.coding->zero);
    }
    return text;
}

std::string endsText(const Program& program, const std::string& macro) {
    std::vector<std::string> parts;
    for (const auto& [ends, side] :
         {std::pair{&program.code->inputs, "INPUT"}, {&program.code->outputs, "OUTPUT"}}) {
        for (int index = 0; index < countOf(*ends); ++index) {
            parts.push_back(endText(fmt::format("{}_{}{}", macro, side, index), (*ends)[index],
                                    program.ends.at(parts.size())));
        }
    }
    return join(parts, "\n");
}

std::string uppercase(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
        return static_cast<char>(std::toupper(letter));
    });
    return name;
}

// In one pass, so that no value is taken for a key.
std::string filledIn(std::string_view text, const std::map<std::string_view, std::string>& values) {
    std::string filled;
    while (!text.empty()) {
        const auto key = std::ranges::find_if(
            values, [&](const auto& entry) { return text.starts_with(entry.first); });
        filled += key == values.end() ? text.substr(0, 1) : std::string_view(key->second);
        text.remove_prefix(key == values.end() ? 1 : key->first.size());
    }
    return filled;
}

}  // namespace

std::string inComment(std::string_view text) {
    std::string safe = shortened(validUtf8(text));
    std::ranges::replace_if(
        safe,
        [](unsigned char letter) {
            return letter >= 128 || (std::isalnum(letter) == 0 &&
                                     !mentions(" .,:-", std::string(1, static_cast<char>(letter))));
        },
        '_');
    return safe;
}

Status checkName(std::string_view name) {
    constexpr std::size_t kLongest = 40;
    const auto fits = [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) != 0 || letter == '_');
    };
    if (name.empty() || name.size() > kLongest || !std::ranges::all_of(name, fits) ||
        std::isalpha(static_cast<unsigned char>(name[0])) == 0) {
        return badInput(
            "the name '{}' must be a letter, then letters, digits or underscores, {} at most",
            shortened(name), kLongest);
    }
    const std::string lower = lowercase(name);
    if (lower.starts_with("fitscope") ||
        listsWord("fs main math stddef stdint stdio stdlib string strings features alloca endian",
                  lower)) {
        return badInput("the name '{}' is taken by the runtime or the C library", name);
    }
    return {};
}

std::vector<SourceFile> emitSources(const Program& program, const Weights& weights,
                                    const std::string& name, const std::string& origin) {
    const Code& code = *program.code;
    const std::map<std::string_view, std::string> values = {
        {"model_", name + "_"},
        {"model.h", name + ".h"},
        {"model.c", name + ".c"},
        {"MODEL_", uppercase(name) + "_"},
        {"@ORIGIN@", inComment(origin)},
        {"@FAST@", std::to_string(program.fastBytes)},
        {"@SLOW@", std::to_string(program.slowBytes)},
        {"@ROW@", std::to_string(program.streamRowBytes)},
        {"@STAGES@", std::to_string(program.stages.size())},
        {"@INPUTS@", std::to_string(code.inputs.size())},
        {"@OUTPUTS@", std::to_string(code.outputs.size())},
        {"@ENDS@", endsText(program, uppercase(name))},
        {"@TABLES@", tablesText(program, weights)},
        {"@FINISH@", code.finishesInFloat ? "fs_finish_in_float" : "NULL"}};
    std::vector<SourceFile> files;
    for (const auto& [path, text] : shippedFiles()) {
        const std::string file = path.substr(path.find('/') + 1);
        if (path.starts_with("runtime/")) {
            files.push_back({file, text});
        } else {
            files.push_back(
                {replaceAll(replaceAll(file, ".in", ""), "model", name), filledIn(text, values)});
        }
    }
    return files;
}

}  // namespace fitscope::firmware
