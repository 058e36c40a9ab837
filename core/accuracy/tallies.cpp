#include "core/accuracy/tallies.hpp"

#include <algorithm>
#include <cmath>

namespace fitscope {
namespace {

double decibels(double signal, double noise) {
    return noise == 0 ? kExactDb : std::clamp(10 * std::log10(signal / noise), -kExactDb, kExactDb);
}

// The first of the highest scores at a pixel.
std::int64_t topAt(const std::vector<float>& scores, std::int64_t pixel, std::int64_t depth) {
    const auto begin = scores.begin() + (pixel * depth);
    return std::max_element(begin, begin + depth) - begin;
}

// Both on the scale of the reference's own range.
std::optional<OutputPictures> picturesOf(const Tensor& output, const Reals& outputs, int twin,
                                         const std::string& input) {
    constexpr std::int64_t kLeastSide = 8;
    constexpr std::int64_t kLongestSide = 256;
    const auto [rows, columns] = output.grid();
    const std::int64_t depth = output.depth();
    if (std::min(rows, columns) < kLeastSide) {
        return std::nullopt;
    }
    using Kind = OutputPictures::Kind;
    const std::int64_t step = ceilDivide(std::max(rows, columns), kLongestSide);
    OutputPictures pictures{depth == 1 ? Kind::Grey : Kind::Classes,
                            static_cast<int>(ceilDivide(rows, step)),
                            static_cast<int>(ceilDivide(columns, step))};
    pictures.kind = depth == 3 ? Kind::Colour : pictures.kind;
    pictures.input = input;
    const auto [low, high] = std::ranges::minmax(outputs.at(1 - twin));
    const float gain = high > low ? 255 / (high - low) : 0;
    for (const int side : {0, 1}) {
        std::vector<std::uint8_t>& bytes = pictures.pixels.at(side);
        for (std::int64_t at = 0; at < std::int64_t{pictures.height} * pictures.width; ++at) {
            const std::int64_t pixel =
                ((at / pictures.width * columns) + (at % pictures.width)) * step;
            if (pictures.kind == Kind::Classes) {
                bytes.push_back(static_cast<std::uint8_t>(topAt(outputs.at(side), pixel, depth)));
                continue;
            }
            for (const float value : std::span(outputs.at(side)).subspan(pixel * depth, depth)) {
                bytes.push_back(static_cast<std::uint8_t>(
                    std::lround(std::clamp((value - low) * gain, 0.0F, 255.0F))));
            }
        }
    }
    return pictures;
}

}  // namespace

void ErrorTally::add(const std::vector<float>& reference, const std::vector<float>& twin,
                     const firmware::Coding& coding) {
    for (std::size_t at = 0; at < reference.size(); ++at) {
        const double real = reference[at];
        signal_ += real * real;
        noise_ += (real - twin[at]) * (real - twin[at]);
        if (coding) {
            const double level = std::nearbyint(real / coding->scale) + coding->zero;
            const double kept = std::clamp(level, -128.0, 127.0);
            const double error = real - ((kept - coding->zero) * coding->scale);
            roundingNoise_ += error * error;
            clipped_ += level != kept ? 1 : 0;
            levels_.set(static_cast<std::uint8_t>(std::lround(twin[at] / coding->scale)));
        }
    }
    count_ += coding ? std::ssize(reference) : 0;
}

bool ErrorTally::finite() const {
    return std::isfinite(signal_ + noise_);
}

double ErrorTally::cumulativeDb() const {
    return decibels(signal_, noise_);
}

void ErrorTally::describe(LayerError& layer) const {
    layer.cumulativeDb = cumulativeDb();
    if (count_ > 0) {
        layer.roundingDb = decibels(signal_, roundingNoise_);
        layer.clipped = clipped();
        layer.levels = static_cast<int>(levels_.count());
    }
}

std::int64_t DecisionTally::classes() const {
    return output_.elements() > 1 && output_.pixels() == 1 &&
                   withoutOnes(output_.shape.value()).size() == 1
               ? output_.elements()
               : 0;
}

void DecisionTally::add(const Reals& outputs, int twin, const std::optional<std::int64_t>& label,
                        const std::string& input) {
    const std::vector<float>& reference = outputs.at(1 - twin);
    varies_ = varies_ || (!first_.empty() && first_ != reference);
    first_ = first_.empty() ? reference : first_;

    ErrorTally error;
    error.add(reference, outputs.at(twin), {});
    if (error.cumulativeDb() < worstDb_) {
        worstDb_ = error.cumulativeDb();
        pictures_ = picturesOf(output_, outputs, twin, input);
    }
    const bool mask = pictures_ && pictures_->kind == OutputPictures::Kind::Classes;
    for (std::int64_t pixel = 0; (mask || classes() > 0) && pixel < output_.pixels(); ++pixel) {
        ++decisions_;
        same_ +=
            topAt(outputs[0], pixel, output_.depth()) == topAt(outputs[1], pixel, output_.depth())
                ? 1
                : 0;
    }
    for (int side = 0; label && side < 2; ++side) {
        correct_.at(side) = correct_.at(side).value_or(0) +
                            (topAt(outputs.at(side), 0, classes()) == *label ? 1 : 0);
    }
}

void DecisionTally::describe(Accuracy& accuracy) const {
    if (classes() > 0) {
        accuracy.sameTop1 = same_;
    } else if (decisions_ > 0) {
        accuracy.samePixels = ratioOf(same_, decisions_);
    }
    accuracy.correct = correct_;
    accuracy.outputVaries = varies_;
    accuracy.pictures = pictures_;
}

}  // namespace fitscope
