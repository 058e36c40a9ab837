#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/firmware/code.hpp"

// Turns a user's file into the bytes of one of a model's inputs.
namespace fitscope {

// The real values of a black and of a white pixel.
struct PixelRange {
    double black = 0;
    double white = 1;

    bool operator==(const PixelRange&) const = default;
};
// "-1..1"
[[nodiscard]] Result<PixelRange> parsePixelRange(std::string_view text);

struct LoadedInput {
    std::string bytes;  // In the axis order and type that the model's file declares.
    std::string how;    // A sentence: what was read, and how it was scaled.
};

// An .npy array, or a PNG or JPEG image. Without a range, a float input gets 0 to 1, and an integer
// input the pixels as they are, less 128 for int8.
[[nodiscard]] Result<LoadedInput> loadInput(const std::string& path, const firmware::End& input,
                                            Format format, const std::optional<PixelRange>& range);

// The file of each input, in the model's order, from "FILE" and "NAME:FILE".
[[nodiscard]] Result<std::vector<std::string>> assignFiles(const std::vector<firmware::End>& inputs,
                                                           const std::vector<std::string>& given);
// Real numbers as the bytes of an input, quantized if it takes integers.
[[nodiscard]] std::string bytesOfReals(std::span<const float> reals, const firmware::End& input);
// Axes of 1 change no order.
[[nodiscard]] Shape withoutOnes(Shape shape);

}  // namespace fitscope
