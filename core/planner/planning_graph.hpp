#pragma once

#include "core/graph/lifetimes.hpp"
#include "core/graph/regions.hpp"

namespace fitscope {

// A network with the facts that the planner looks up many times. The network must outlive it.
class PlanningGraph {
public:
    struct TensorFacts {
        GridSize grid = {1, 1};
        Bytes bytes = 0;
        Bytes pixelBytes = 0;
        TensorId root = TensorId::None;
        // One operator makes all its outputs over the same pixels, so they go by the first.
        TensorId leader = TensorId::None;
        bool pinned = false;  // A model input or output: with a slow pool, that is its home.
    };
    struct OperatorFacts {
        GridSize loopGrid = {1, 1};
        Bytes weightBytes = 0;
        Bytes accumulatorBytes = 0;
        std::int64_t macsPerPixel = 0;
        std::vector<std::array<InputWindow, 2>> windows;  // One pair an input.
    };

    explicit PlanningGraph(const Network& network);

    [[nodiscard]] const Network& network() const { return network_; }
    [[nodiscard]] const Lifetimes& lifetimes() const { return lifetimes_; }
    [[nodiscard]] int size() const { return network_.size(); }
    [[nodiscard]] const Operator& op(OpId index) const { return network_.operators[index]; }
    [[nodiscard]] const OperatorFacts& facts(OpId index) const { return operators_[index]; }
    [[nodiscard]] const TensorFacts& tensor(TensorId id) const { return tensors_[id]; }

    [[nodiscard]] OpRange ops() const { return network_.ops(); }
    // The number that users know an operator by: the source of a stream has none of its own.
    [[nodiscard]] int shownAs(OpId index) const {
        return op(OpId()).reach == Reach::Source ? std::max(index - 1, 0) : index;
    }
    // Cut i lies before operator i. These are the aligned bytes that cross it.
    [[nodiscard]] Bytes crossingBytes(int cut) const { return crossingBytes_[cut]; }
    // The first operator of the longest stage that may end at `last`.
    [[nodiscard]] OpId earliestStart(OpId last, int mostOperators, Bytes mostWeightBytes) const;

private:
    const Network& network_;
    Lifetimes lifetimes_;
    ByTensor<TensorFacts> tensors_;
    std::vector<OperatorFacts> operators_;
    std::vector<Bytes> crossingBytes_;
    ByTensor<int> firstReaders_;
};

}  // namespace fitscope
