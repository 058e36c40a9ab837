#pragma once

#include <bitset>

#include "core/accuracy/taps.hpp"

// Sums over all inputs, which take the same memory however many there are.
namespace fitscope {

using Reals = std::array<std::vector<float>, 2>;  // By variant.

// The reference against its twin, and against itself as the twin would store it.
class ErrorTally {
public:
    void add(const std::vector<float>& reference, const std::vector<float>& twin,
             const firmware::Coding& coding);

    [[nodiscard]] bool finite() const;
    [[nodiscard]] double cumulativeDb() const;
    [[nodiscard]] double clipped() const { return ratioOf(clipped_, count_); }
    void describe(LayerError& layer) const;

private:
    double signal_ = 0;
    double noise_ = 0;
    double roundingNoise_ = 0;
    std::int64_t count_ = 0;  // Of the values that were rounded.
    std::int64_t clipped_ = 0;
    std::bitset<256> levels_;
};

// What the first output decides: a class, or one for each pixel.
class DecisionTally {
public:
    explicit DecisionTally(Tensor output) : output_(std::move(output)) {}

    // 0 unless the output is a list of scores.
    [[nodiscard]] std::int64_t classes() const;
    // `label` is below classes().
    void add(const Reals& outputs, int twin, const std::optional<std::int64_t>& label,
             const std::string& input);
    void describe(Accuracy& accuracy) const;

private:
    Tensor output_;
    std::int64_t decisions_ = 0;
    std::int64_t same_ = 0;
    std::array<std::optional<std::int64_t>, 2> correct_;
    std::vector<float> first_;
    bool varies_ = false;
    double worstDb_ = 2 * kExactDb;
    std::optional<OutputPictures> pictures_;
};

}  // namespace fitscope
