#pragma once

#include <cstddef>
#include <vector>

#include <fmt/format.h>

// Each kind of index is its own type, so that passing one for another does not compile.
namespace fitscope {

// An operator's place in running order. Places are counted and compared, so one reads as an int;
// but no int, such as the number of a stage, turns into one unasked.
class OpId {
public:
    constexpr OpId() = default;
    constexpr explicit OpId(int index) : index_(index) {}

    constexpr operator int() const { return index_; }
    constexpr OpId& operator++() { return *this = OpId(index_ + 1); }
    constexpr OpId& operator--() { return *this = OpId(index_ - 1); }
    [[nodiscard]] constexpr OpId next() const { return OpId(index_ + 1); }
    [[nodiscard]] constexpr OpId previous() const { return OpId(index_ - 1); }

private:
    int index_ = 0;
};

// Where a model's inputs are made.
inline constexpr OpId kBeforeFirstOp{-1};

template <typename Id>
[[nodiscard]] constexpr int indexOf(Id id) {
    return static_cast<int>(id);
}

template <typename Id>
struct IdIterator {
    int index;

    [[nodiscard]] constexpr Id operator*() const { return static_cast<Id>(index); }
    constexpr void operator++() { ++index; }
    bool operator==(const IdIterator&) const = default;
};

// The first `count` ids, for a loop.
template <typename Id>
struct IdRange {
    int count;

    [[nodiscard]] constexpr IdIterator<Id> begin() const { return {0}; }
    [[nodiscard]] constexpr IdIterator<Id> end() const { return {count}; }
};

// A vector that only its own kind of id indexes.
template <typename Id, typename Item>
class IdVector : public std::vector<Item> {
public:
    using std::vector<Item>::vector;

    [[nodiscard]] decltype(auto) operator[](Id id) {
        return std::vector<Item>::operator[](indexOf(id));
    }
    [[nodiscard]] decltype(auto) operator[](Id id) const {
        return std::vector<Item>::operator[](indexOf(id));
    }
    [[nodiscard]] IdRange<Id> ids() const { return {static_cast<int>(this->size())}; }

    Id add(Item item) {
        this->push_back(std::move(item));
        return static_cast<Id>(this->size() - 1);
    }
};

}  // namespace fitscope

template <>
struct fmt::formatter<fitscope::OpId> : fmt::formatter<int> {};
