#pragma once

#include <map>

#include "core/write/tflite_file.hpp"
#include "core/write/writer.hpp"

namespace fitscope::write {

// The tensors of a new main graph, numbered as they are first asked for. Those that nobody asks
// for are left out, as TFLM would keep a record and room for them.
class TensorList {
public:
    // It adds to the model's buffers.
    TensorList(const Order& order, FlatTable& model);

    int indexOf(ValueId id);
    // `name` serves a part that is no tensor of the original.
    int indexOf(rewrite::PartId id, const std::string& name = {});
    // Equal ones are kept once.
    int integers(const Shape& shape, const std::vector<std::int64_t>& numbers);
    // The least number of a part's type, with the part's scale.
    int lowestOf(const rewrite::Part& part);
    // Some channels of a weight, with their scales.
    int channelsOf(ValueId weight, int axis, Range channels);

    [[nodiscard]] const std::vector<FlatTable>& tables() const { return tensors_; }
    [[nodiscard]] const std::vector<std::int64_t>& offsets() const { return offsets_; }

private:
    [[nodiscard]] const FlatTable& original(ValueId id) const;
    [[nodiscard]] std::string_view dataOf(const FlatTable& tensor) const;
    void setShape(FlatTable& tensor, const Shape& shape) const;
    void setData(FlatTable& tensor, std::string bytes);
    int add(FlatTable tensor, Bytes offset = kNone);

    const Order& order_;
    const Model& model_;
    FlatTable& file_;
    std::vector<FlatTable> originals_;
    bool fixesShapes_;
    std::vector<FlatTable> tensors_;
    std::vector<std::int64_t> offsets_;
    std::map<ValueId, int> values_;
    std::map<rewrite::PartId, int> parts_;
    std::map<std::pair<Shape, std::string>, int> integers_;
    std::map<ValueId, int> lowest_;
};

// Leaves out what no kernel reads.
void stripTensor(FlatTable& tensor, bool keepsName);

}  // namespace fitscope::write
