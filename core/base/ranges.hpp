#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/ids.hpp"

namespace fitscope {

// Half-open.
struct Range {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t size() const { return std::max<std::int64_t>(end - begin, 0); }
    [[nodiscard]] bool empty() const { return end <= begin; }
    bool operator==(const Range&) const = default;
};

// Empty if they do not meet.
[[nodiscard]] inline Range overlapOf(const Range& a, const Range& b) {
    return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

// The least that holds both. An empty one counts for nothing.
[[nodiscard]] inline Range hullOf(const Range& a, const Range& b) {
    if (a.empty() || b.empty()) {
        return a.empty() ? b : a;
    }
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

// Operators, both ends included.
struct OpRange {
    OpId first;
    OpId last;

    constexpr OpRange() = default;
    constexpr OpRange(int from, int to) : first(from), last(to) {}

    [[nodiscard]] int size() const { return last - first + 1; }
    [[nodiscard]] IdIterator<OpId> begin() const { return {first}; }
    [[nodiscard]] IdIterator<OpId> end() const { return {std::max<int>(first, last + 1)}; }
    [[nodiscard]] bool holds(OpId op) const { return first <= op && op <= last; }
    [[nodiscard]] bool meets(const OpRange& other) const {
        return first <= other.last && other.first <= last;
    }
    bool operator==(const OpRange&) const = default;
};

template <typename Container, typename Item>
[[nodiscard]] bool contains(const Container& items, const Item& item) {
    return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <typename Item>
[[nodiscard]] bool isOneOf(const Item& item, std::initializer_list<Item> items) {
    return contains(items, item);
}

// Whether a list of words, parted by spaces, holds this one.
[[nodiscard]] inline bool listsWord(std::string_view words, std::string_view word) {
    if (word.empty() || word.find(' ') != std::string_view::npos) {
        return false;
    }
    for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
            return true;
        }
    }
    return false;
}

}  // namespace fitscope
