#include "core/runtimes/tflm/limits.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace fitscope::tflm {
namespace {

constexpr int kAnyRank = limits::kRank;
constexpr int kMostConcatInputs = 10;

struct Support {
    std::string_view kernels;
    std::string_view types;  // Of its data. Empty where it takes any.
    int greatestRank = kAnyRank;
};

// Found by running files of one operator with the reference kernels.
constexpr auto kSupports = std::to_array<Support>({
    {"CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV AVERAGE_POOL_2D MAX_POOL_2D RESIZE_NEAREST_NEIGHBOR",
     "float32 int8 int16", 4},
    {"BATCH_MATMUL TRANSPOSE", "float32 int8 int16", 5},
    {"FULLY_CONNECTED EXPAND_DIMS LEAKY_RELU LOGISTIC RELU RELU6 SELECT_V2 SOFTMAX TANH",
     "float32 int8 int16", 6},
    {"ABS MEAN SUM RSQRT", "float32 int8 int16"},
    {"PRELU", "float32 int8 int16", 4},
    {"ADD SUB MUL SQUARED_DIFFERENCE DYNAMIC_UPDATE_SLICE", "float32 int8 int16 int32", 6},
    {"PAD PADV2", "float32 int8 int16 int32", 5},
    {"SPLIT SPLIT_V UNPACK", "float32 int8 int16 int32"},
    {"MAXIMUM MINIMUM GREATER", "float32 int8 int16 int32 int64", 6},
    {"PACK", "float32 int8 int16 int32 int64"},
    {"CONCATENATION", "float32 int8 int16 int32 int64 bool", 6},
    {"STRIDED_SLICE", "float32 int8 int16 int32 bool", 4},
    {"SLICE", "float32 int8 int16 int32 bool", 5},
    {"CAST", "float32 int8 int16 int32 uint32 bool", 6},

    {"BROADCAST_TO", "float32 int8 uint8 int16 int32 int64 bool", 5},
    {"REVERSE_V2", "float32 int8 uint8 int16 int32 int64 bool", 6},
    {"RESIZE_BILINEAR L2_NORMALIZATION BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND DEPTH_TO_SPACE "
     "SPACE_TO_DEPTH",
     "float32 int8", 4},
    {"ADD_N ARG_MAX ARG_MIN CUMSUM ELU HARD_SWISH LOG_SOFTMAX", "float32 int8", 6},
    {"EMBEDDING_LOOKUP GATHER GATHER_ND MIRROR_PAD REDUCE_MAX REDUCE_MIN", "float32 int8"},
    {"DIV FILL", "float32 int8 int32", 6},
    {"GREATER_EQUAL LESS LESS_EQUAL ZEROS_LIKE", "float32 int8 int32 int64", 6},
    {"EQUAL NOT_EQUAL", "float32 int8 int32 int64 bool", 6},
    {"L2_POOL_2D", "float32", 4},
    {"CEIL EXP FLOOR FLOOR_DIV FLOOR_MOD NEG ROUND", "float32", 6},
    {"COS LOG SIN SQRT SQUARE", "float32"},
    {"LOGICAL_AND LOGICAL_OR", "bool", 6},
    {"LOGICAL_NOT REDUCE_ALL", "bool"},
    {"QUANTIZE", "float32 int8 uint8 int16 int32", 6},
    {"DEQUANTIZE", "int8 uint8 int16", 6},
    {"SVDF", "float32 int8"},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", "float32 int8 int16"},
    {"RESHAPE SQUEEZE SHAPE ASSIGN_VARIABLE BROADCAST_ARGS CALL_ONCE IF READ_VARIABLE VAR_HANDLE "
     "WHILE",
     ""},
});

// Stands for the output among the places of the inputs.
constexpr int kResult = -1;

// The types of another operand, where the data has the given one, or any.
struct Pairing {
    std::string_view kernels;
    std::string_view data;
    int place = kResult;
    std::string_view noun;
    std::string_view types;
};

constexpr std::string_view kWithFilters =
    "CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED BATCH_MATMUL SVDF "
    "UNIDIRECTIONAL_SEQUENCE_LSTM";
constexpr std::string_view kConvolutions = "CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV";

constexpr auto kPairings = std::to_array<Pairing>({
    {kWithFilters, "float32", 1, "weights", "float32"},
    {"CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", "int8", 1, "weights", "int8 int4"},
    {"CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED", "int16", 1, "weights", "int8"},
    {"PRELU", "int16", 1, "slopes", "int8"},
    {kConvolutions, "int8", kResult, "results", "int8"},
    {"ARG_MAX ARG_MIN", "", kResult, "results", "int32"},
    {"CAST", "", kResult, "results", "float32 int8 int16 int32 uint32"},
    {"GATHER GATHER_ND", "", 1, "indices", "int32"},
    {"MEAN SUM REDUCE_ALL REDUCE_MAX REDUCE_MIN", "", 1, "axes", "int32"},
    {"QUANTIZE", "float32", kResult, "results", "int8 int16"},
    {"QUANTIZE", "uint8", kResult, "results", "int8"},
    {"QUANTIZE", "int16", kResult, "results", "int8 int16 int32"},
    {"QUANTIZE", "int32", kResult, "results", "int8 int16"},
});

struct Constant {
    std::string_view kernels;
    int place = 0;
    std::string_view noun;
};

constexpr auto kConstants = std::to_array<Constant>({
    {"PAD PADV2", 1, "paddings"},
    {"TRANSPOSE", 1, "permutation"},
    {"RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", 1, "size"},
    {"STRIDED_SLICE", 1, "bounds"},
    {"STRIDED_SLICE", 2, "bounds"},
    {"STRIDED_SLICE", 3, "strides"},
    {"SPLIT", 0, "axis"},
    {"SPLIT_V", 2, "axis"},
    {"EXPAND_DIMS", 1, "axis"},
    {"FILL", 0, "shape"},
    {"BROADCAST_TO", 1, "shape"},
});

const Support* supportOf(std::string_view kernel) {
    static const auto kByKernel = [] {
        std::map<std::string_view, const Support*> supports;
        for (const Support& support : kSupports) {
            for (const std::string_view name : split(support.kernels, ' ')) {
                supports[name] = &support;
            }
        }
        return supports;
    }();
    const auto found = kByKernel.find(kernel);
    return found == kByKernel.end() ? nullptr : found->second;
}

std::string typesInWords(std::string_view types) {
    const std::vector<std::string_view> names = split(types, ' ');
    return listInWords({names.begin(), names.end()}, names.size());
}

std::string cureForType(DataType type) {
    switch (type) {
        case DataType::Float16:
            return "Convert again without float16: as float32, or wholly to int8.";
        case DataType::UInt8:
            return "Convert again to int8, with int8 or float32 inputs and outputs.";
        case DataType::Int8:
            return "Leave this operator out of the quantization, or move its work to the "
                   "application.";
        case DataType::Int16:
            return "Convert with int8 activations, or leave this operator out of the quantization.";
        case DataType::Int64:
            return "Ask for int32, as tf.argmax(x, output_type=tf.int32) and tf.cast do, and "
                   "convert again.";
        default:
            return "Cast to a type that it takes, and convert again.";
    }
}

std::optional<Objection> checkPairing(const Call& call, const Pairing& pairing) {
    const Operand& other = pairing.place == kResult ? call.output() : call.input(pairing.place);
    const std::string_view data = nameOf(call.data().type);
    if (!listsWord(pairing.kernels, call.kernel) ||
        (!pairing.data.empty() && pairing.data != data) || !other.present() ||
        listsWord(pairing.types, nameOf(other.type))) {
        return std::nullopt;
    }
    if (pairing.kernels == kWithFilters && isInteger(other.type)) {
        const std::string label =
            fmt::format("{} with integer weights and float data", call.kernel);
        return Objection{label, "has no " + label,
                         "Quantize the activations too, by giving the converter a representative "
                         "dataset, or quantize nothing."};
    }
    const std::string label =
        fmt::format("{} with {} {}", call.kernel, nameOf(other.type), pairing.noun);
    return Objection{label, fmt::format("has no {}, only {}", label, typesInWords(pairing.types)),
                     cureForType(other.type)};
}

bool rescales(const Call& call) {
    const auto differs = [&](const Operand& input) {
        return input.quantization && call.output().quantization &&
               input.quantization != call.output().quantization;
    };
    return isInteger(call.data().type) && std::ranges::any_of(call.inputs, differs);
}

}  // namespace

bool hasKernel(std::string_view builtin) {
    return supportOf(builtin) != nullptr;
}

std::optional<Objection> checkTypes(const Call& call) {
    const Support* support = supportOf(call.kernel);
    const Operand& data = call.data();
    if (support == nullptr || support->types.empty() || !data.present()) {
        return std::nullopt;
    }
    if (!listsWord(support->types, nameOf(data.type))) {
        const std::string label = fmt::format("{} {}", nameOf(data.type), call.kernel);
        return Objection{label,
                         fmt::format("has no {}, only {}", label, typesInWords(support->types)),
                         cureForType(data.type)};
    }
    if (const int rank = std::max(data.rank(), call.output().rank());
        rank > support->greatestRank) {
        return Objection{fmt::format("{} of {} axes", call.kernel, rank),
                         fmt::format("takes at most {} axes in {}, not {}", support->greatestRank,
                                     call.kernel, rank),
                         "Merge axes with a reshape in front of it, and convert again."};
    }
    for (const Pairing& pairing : kPairings) {
        if (std::optional<Objection> objection = checkPairing(call, pairing)) {
            return objection;
        }
    }
    return std::nullopt;
}

std::optional<Objection> checkInputCount(const Call& call) {
    if (call.kernel != "CONCATENATION" || countOf(call.inputs) <= kMostConcatInputs) {
        return std::nullopt;
    }
    return Objection{fmt::format("CONCATENATION of {} inputs", call.inputs.size()),
                     fmt::format("joins at most {} inputs in a CONCATENATION, not {}",
                                 kMostConcatInputs, call.inputs.size()),
                     "Join them in groups of up to ten, then join the groups."};
}

std::optional<Objection> checkOperands(const Call& call) {
    for (const auto& [kernels, place, noun] : kConstants) {
        if (listsWord(kernels, call.kernel) && call.input(place).present() &&
            !call.input(place).stored) {
            const std::string label = fmt::format("{} with computed {}", call.kernel, noun);
            return Objection{
                label, fmt::format("needs the {} of {} stored in the file", noun, call.kernel),
                fmt::format("Give the {} as plain numbers, and convert again.", noun)};
        }
    }
    if (call.kernel == "CONCATENATION" && call.hasActivation) {
        return Objection{"CONCATENATION with an activation",
                         "has no CONCATENATION with an activation",
                         "Apply the activation to each input instead."};
    }
    if (listsWord("CONCATENATION AVERAGE_POOL_2D MAX_POOL_2D", call.kernel) && rescales(call)) {
        const std::string label = fmt::format("{} that rescales", call.kernel);
        return Objection{
            label, "has no " + label,
            "Give its inputs and output one scale and zero point, as TensorFlow's converter does."};
    }
    if (call.kernel == "FULLY_CONNECTED" && call.filter().type == DataType::Int4 &&
        call.filter().scales() > 1) {
        return Objection{"per-channel int4 FULLY_CONNECTED",
                         "has no per-channel int4 FULLY_CONNECTED",
                         "Give the layer one scale, or int8 weights."};
    }
    return std::nullopt;
}

}  // namespace fitscope::tflm
