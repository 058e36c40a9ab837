#include "core/write/tflite_tensors.hpp"

#include <bit>
#include <limits>

#include "core/base/encoding.hpp"
#include "core/base/rejection.hpp"
#include "core/import/elements.hpp"

namespace fitscope::write {
namespace {

constexpr int kInt32Code = 2;

std::string cutAlong(std::string_view bytes, const Shape& shape, int axis, Range kept) {
    const Bytes block = std::ssize(bytes) / elementCount(std::span(shape).first(axis));
    const Bytes stride = block / shape[axis];
    std::string cut;
    for (Bytes start = 0; start < std::ssize(bytes); start += block) {
        cut += bytes.substr(start + (kept.begin * stride), kept.size() * stride);
    }
    return cut;
}

}  // namespace

TensorList::TensorList(const Order& order, FlatTable& model)
    : order_(order),
      model_(order.source.model()),
      file_(model),
      originals_(model.tables(model_slot::Subgraphs).at(0).tables(graph_slot::Tensors)),
      fixesShapes_(model_.reshaped || !order.draft.keepsEveryOperator()) {}

const FlatTable& TensorList::original(ValueId id) const {
    return originals_.at(fitscope::indexOf(id));
}

std::string_view TensorList::dataOf(const FlatTable& tensor) const {
    const std::vector<FlatTable>& buffers = file_.tables(model_slot::Buffers);
    const std::int64_t buffer = tensor.number(tensor_slot::Buffer);
    return buffer < countOf(buffers) ? buffers[buffer].bytes(buffer_slot::Data) : "";
}

// Only the batch stays free: bands are cut for one size.
void TensorList::setShape(FlatTable& tensor, const Shape& shape) const {
    if (tensor.integers(tensor_slot::Lengths) != shape) {
        tensor.setIntegers(tensor_slot::Lengths, shape);
    }
    const Shape signature = tensor.integers(tensor_slot::Signature);
    if (fixesShapes_ && !signature.empty() && signature.size() == shape.size()) {
        Shape fixed = shape;
        fixed[0] = signature[0] < 0 ? signature[0] : shape[0];
        tensor.setIntegers(tensor_slot::Signature, fixed);
    }
}

void TensorList::setData(FlatTable& tensor, std::string bytes) {
    std::vector<FlatTable>& buffers = file_.editTables(model_slot::Buffers);
    buffers.resize(std::max<std::size_t>(buffers.size(), 1));  // The first means "no data".
    tensor.setNumber(tensor_slot::Buffer, countOf(buffers));
    buffers.emplace_back().setList(buffer_slot::Data, std::move(bytes), 1, kBufferAlignment);
}

int TensorList::add(FlatTable tensor, Bytes offset) {
    tensors_.push_back(std::move(tensor));
    offsets_.push_back(offset);
    return countOf(tensors_) - 1;
}

int TensorList::indexOf(ValueId id) {
    if (id == ValueId::None) {
        return kNone;
    }
    const auto [known, isNew] = values_.try_emplace(id, countOf(tensors_));
    if (!isNew) {
        return known->second;
    }
    FlatTable tensor = original(id);
    const Value& value = model_[id];
    setShape(tensor, value.shape.value_or(tensor.integers(tensor_slot::Lengths)));
    if (value.constant && value.type == DataType::Int32 && !value.quantization && value.numbers &&
        value.storing == Storing::Plain && !order_.draft.keepsEveryOperator()) {
        known->second =
            integers_.try_emplace({value.shape.value(), std::string(dataOf(tensor))}, known->second)
                .first->second;
    }
    const bool keepsPlan = order_.offsets.empty() && !model_.offlineOffsets.empty();
    if (known->second == countOf(tensors_)) {
        add(std::move(tensor), keepsPlan ? model_.offlineOffsets[fitscope::indexOf(id)] : kNone);
    }
    return known->second;
}

int TensorList::indexOf(rewrite::PartId id, const std::string& name) {
    if (const auto known = parts_.find(id); known != parts_.end()) {
        return known->second;
    }
    const rewrite::Part& part = order_.draft.parts[id];
    const ValueId value = order_.source.network().tensors[part.tensor].value;
    int index = kNone;
    if (part.isOriginal) {
        index = indexOf(value);
    } else {
        FlatTable tensor = original(value);
        setShape(tensor, shapeOf(order_.source.network(), part));
        tensor.setText(tensor_slot::Name, name);
        tensor.fields.erase(tensor_slot::Buffer);
        tensor.fields.erase(tensor_slot::Signature);
        index = add(std::move(tensor));
    }
    if (index != kNone && !order_.offsets.empty() && dataOf(tensors_[index]).empty()) {
        offsets_[index] = order_.offsets[id];
    }
    return parts_[id] = index;
}

int TensorList::integers(const Shape& shape, const std::vector<std::int64_t>& numbers) {
    const auto [known, isNew] =
        integers_.try_emplace({shape, packedIntegers(numbers)}, countOf(tensors_));
    if (isNew) {
        FlatTable tensor;
        tensor.setIntegers(tensor_slot::Lengths, shape);
        tensor.setNumber(tensor_slot::Type, kInt32Code, 1);
        setData(tensor, known->first.second);
        add(std::move(tensor));
    }
    return known->second;
}

int TensorList::lowestOf(const rewrite::Part& part) {
    const Tensor& like = order_.source.network().tensors[part.tensor];
    const auto [known, isNew] = lowest_.try_emplace(like.value, countOf(tensors_));
    if (isNew) {
        const int bits = bitWidth(like.type);
        std::string bytes;
        appendLittleEndian(bytes,
                           isFloat(like.type)
                               ? std::bit_cast<std::uint32_t>(std::numeric_limits<float>::lowest())
                               : std::uint64_t{1} << (bits - 1),
                           bits);
        FlatTable tensor = original(like.value);
        tensor.fields.erase(tensor_slot::Name);
        tensor.fields.erase(tensor_slot::Signature);
        tensor.setIntegers(tensor_slot::Lengths, {1});
        setData(tensor, bytes);
        add(std::move(tensor));
    }
    return known->second;
}

int TensorList::channelsOf(ValueId weight, int axis, Range channels) {
    FlatTable tensor = original(weight);
    Shape shape = model_[weight].shape.value();
    if (std::ssize(dataOf(tensor)) != model_[weight].bytes() || axis >= countOf(shape) ||
        channels.end > shape[axis]) {
        reject("the weight '{}' does not have the size that its operator needs",
               shortened(model_[weight].name));
    }
    const std::int64_t count = shape[axis];
    setData(tensor, cutAlong(dataOf(tensor), shape, axis, channels));
    shape[axis] = channels.size();
    tensor.setIntegers(tensor_slot::Lengths, shape);
    tensor.fields.erase(tensor_slot::Signature);
    tensor.setText(tensor_slot::Name, fmt::format("w{}[{}:{}]", fitscope::indexOf(weight),
                                                  channels.begin, channels.end));
    if (tensor.has(tensor_slot::Scaling)) {
        FlatTable& scaling = tensor.editTables(tensor_slot::Scaling).at(0);
        for (const int slot :
             {scaling_slot::Min, scaling_slot::Max, scaling_slot::Scale, scaling_slot::ZeroPoint}) {
            const int width = slot == scaling_slot::ZeroPoint ? 8 : 4;
            if (std::ssize(scaling.bytes(slot)) == count * width) {
                scaling.setList(slot, cutAlong(scaling.bytes(slot), {count}, 0, channels), width,
                                width);
            }
        }
    }
    return add(std::move(tensor));
}

void stripTensor(FlatTable& tensor, bool keepsName) {
    if (!keepsName) {
        tensor.fields.erase(tensor_slot::Name);
    }
    if (tensor.has(tensor_slot::Scaling)) {
        FlatTable& scaling = tensor.editTables(tensor_slot::Scaling).at(0);
        scaling.fields.erase(scaling_slot::Min);
        scaling.fields.erase(scaling_slot::Max);
    }
}

}  // namespace fitscope::write
