#pragma once

#include <cstdlib>
#include <istream>
#include <memory>

#include <tflite_schema_generated.h>

#include "core/base/ranges.hpp"
#include "core/import/allowance.hpp"

namespace fitscope::tflite {

// A verified TFLite file in memory, with holes where its large buffers lie. The holes are never
// touched, so they take no memory.
class Structure {
public:
    Structure(std::istream& stream, Bytes size, Allowance& allowance);

    [[nodiscard]] const schema::Model& root() const { return *schema::GetModel(bytes_.get()); }
    // Where a buffer lies in the file. Empty if it holds nothing.
    [[nodiscard]] Range placeOf(std::uint32_t buffer) const;
    template <typename Item>
    [[nodiscard]] Range placeOf(const flatbuffers::Vector<Item>* list) const {
        const Bytes begin = list == nullptr ? 0 : list->Data() - bytes_.get();
        return {begin, list == nullptr ? 0 : begin + (Bytes{sizeof(Item)} * list->size())};
    }

private:
    Bytes size_;
    std::unique_ptr<std::uint8_t, decltype(&std::free)> bytes_;
};

// An absent list is an empty one.
template <typename Item>
[[nodiscard]] std::uint32_t lengthOf(const flatbuffers::Vector<Item>* list) {
    return list == nullptr ? 0 : list->size();
}

[[nodiscard]] std::vector<std::int64_t> integersOf(const flatbuffers::Vector<std::int32_t>* list,
                                                   Allowance& allowance);
[[nodiscard]] std::string textOf(const flatbuffers::String* text, Allowance& allowance);

}  // namespace fitscope::tflite
