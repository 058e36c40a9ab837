#pragma once

#include <vector>

#include "core/base/ranges.hpp"
#include "core/graph/network.hpp"

namespace fitscope {

// Whether a view's readers keep its source alive, or the view is a copy.
enum class Views : std::uint8_t { Copy, Share };

// When each tensor is alive: from the operator that makes it through its last reader. Inputs are
// born at -1, and outputs die at the operator count.
class Lifetimes {
public:
    Lifetimes(const Network& network, Views views);

    // False for a shared view, and for an input that nothing reads.
    [[nodiscard]] bool stored(TensorId id) const { return stored_[id]; }
    [[nodiscard]] OpId born(TensorId id) const { return born_[id]; }
    [[nodiscard]] OpId dies(TensorId id) const { return dies_[id]; }
    // Clipped to real operators.
    [[nodiscard]] OpRange life(TensorId id) const;
    [[nodiscard]] std::vector<TensorId> aliveAt(OpId op) const;

private:
    int operatorCount_;
    ByTensor<bool> stored_;
    ByTensor<OpId> born_;
    ByTensor<OpId> dies_;
};

// Sums of sizes that are alive at each operator.
class Profile {
public:
    explicit Profile(int operatorCount) : changes_(operatorCount + 1) {}
    void add(OpRange life, Bytes size);
    [[nodiscard]] std::vector<Bytes> totals() const;

private:
    std::vector<Bytes> changes_;
};

[[nodiscard]] std::vector<Bytes> liveBytes(const Network& network, const Lifetimes& lifetimes,
                                           Bytes alignment = 1);
// The first of the largest; 0 for an empty list.
[[nodiscard]] OpId peakIndex(const std::vector<Bytes>& profile);
[[nodiscard]] Bytes peakOf(const std::vector<Bytes>& profile);
// For each tensor, the operators that read it, rising and without repeats.
[[nodiscard]] ByTensor<std::vector<OpId>> readersOf(const Network& network);

}  // namespace fitscope
