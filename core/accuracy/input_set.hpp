#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/run/arrays.hpp"
#include "core/run/inputs.hpp"

// The user's inputs, as the real numbers that both models are given.
namespace fitscope {

struct AccuracyRequest {
    // For each of the models' inputs: an array, an archive, an image or a folder of images.
    std::vector<std::string> files = {};
    std::string labels = {};
    std::optional<PixelRange> pixelRange = {};

    bool operator==(const AccuracyRequest&) const = default;
};

// One input of the models, as each of the two takes it.
struct InputPair {
    firmware::End a;
    firmware::End b;
    Format format = Format::Onnx;  // A's.
};

// However many inputs it has, it holds only a few in memory.
class InputSet {
public:
    [[nodiscard]] static Result<InputSet> open(const std::string& path, const InputPair& input,
                                               const std::optional<PixelRange>& range);

    [[nodiscard]] std::int64_t size() const { return size_; }
    // Whether its numbers come in the axis order of B's file, and not of A's.
    [[nodiscard]] bool inOrderOfB() const { return inOrderOfB_; }
    // Quick while the indices rise.
    [[nodiscard]] Result<std::vector<float>> at(std::int64_t index);
    // "7.png", or "input 7".
    [[nodiscard]] std::string titleOf(std::int64_t index) const;
    // Sentences on what was read, and how it was scaled.
    [[nodiscard]] const std::string& how() const { return how_; }
    // Those that came with it: an array beside it in its archive, or the names of its folders.
    [[nodiscard]] const std::string& labelArray() const { return labelArray_; }
    [[nodiscard]] const Shape& folderLabels() const { return folderLabels_; }

private:
    Status openImages(const std::string& path);
    Status openArray(const std::string& path);
    Status chooseScaling();

    InputPair input_;
    std::optional<PixelRange> range_;
    std::int64_t size_ = 0;
    bool inOrderOfB_ = false;
    std::string how_;
    std::string labelArray_;
    Shape folderLabels_;
    std::vector<std::string> images_;
    std::optional<ArrayFile> array_;
    double scale_ = 1;  // From the array's numbers to real ones.
    double offset_ = 0;
    Array chunk_;
    Range chunkRows_;
};

// Whether an array is called what labels usually are: "y_test", "labels.npy".
[[nodiscard]] bool namesLabels(const std::string& path);
// One class for each input, from whole numbers or from one row of scores each.
[[nodiscard]] Result<Shape> readLabels(const std::string& path, std::int64_t inputs);

}  // namespace fitscope
