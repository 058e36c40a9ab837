#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/graph/shape.hpp"

namespace fitscope::test {

// A table of options: its tag in the format's union, and its fields in the format's order.
struct TfLiteOptions {
    using Field = std::variant<std::int8_t, std::int32_t, std::string>;
    std::uint8_t tag = 0;
    std::vector<Field> fields = {};
};
inline constexpr std::int8_t kSamePadding = 0;
inline constexpr std::int8_t kValidPadding = 1;
[[nodiscard]] TfLiteOptions convOptions(std::int8_t padding, int stride,
                                        std::int8_t activation = 0);
[[nodiscard]] TfLiteOptions depthwiseOptions(std::int8_t padding, int stride);
[[nodiscard]] TfLiteOptions poolOptions(std::int8_t padding, int stride, int size);

struct TfLiteTensor {
    std::string name;
    Shape shape;
    DataType type = DataType::Int8;
    int buffer = 0;
    bool variable = false;
    Shape signature = {};
    std::vector<float> scales = {};  // Several for one a channel, along `scaleAxis`.
    std::int64_t zeroPoint = 0;
    int scaleAxis = 0;
};

// Writes a small TFLite file. Tensors are numbered within their subgraph.
class TfLiteBuilder {
public:
    int tensor(TfLiteTensor tensor);
    int input(TfLiteTensor tensor);
    int output(int tensor);
    int buffer(std::string bytes);
    int weights(const Shape& shape, DataType type = DataType::Int8);
    int integers(const std::vector<std::int32_t>& list, Shape shape = {});

    // A type that is no builtin makes a custom operator. Returns the new output tensor.
    int op(const std::string& type, const std::vector<int>& inputs, TfLiteTensor output,
           const TfLiteOptions& options = {});
    void opWithOutputs(const std::string& type, const std::vector<int>& inputs,
                       const std::vector<int>& outputs, const TfLiteOptions& options = {},
                       const std::string& customOptions = "");
    void nextSubgraph() { subgraphs_.emplace_back(); }
    void offlinePlan(std::vector<std::int32_t> offsets);

    [[nodiscard]] std::string bytes() const;

private:
    struct Call {
        std::string type;
        std::vector<int> inputs;
        std::vector<int> outputs;
        TfLiteOptions options;
        std::string customOptions;
    };
    struct Subgraph {
        std::vector<TfLiteTensor> tensors;
        std::vector<int> inputs;
        std::vector<int> outputs;
        std::vector<Call> calls;
    };

    std::vector<Subgraph> subgraphs_ = {{}};
    std::vector<std::string> buffers_ = {""};
    int planBuffer_ = 0;
};

}  // namespace fitscope::test
