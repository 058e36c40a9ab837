#include "core/import/import.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/import/elements.hpp"
#include "core/import/onnx/onnx_reader.hpp"
#include "core/import/other_files.hpp"
#include "core/import/tflite/tflite_reader.hpp"

namespace fitscope {
namespace {

constexpr Bytes kSniffedBytes = 1024;

// Exporters write the IR version first, and that is a small number.
bool startsLikeOnnx(std::string_view start) {
    return start.size() >= 2 && start[0] == '\x08' && start[1] > 0 && start[1] < 64;
}

Error explainFailure(const Error& failure, std::string_view start, const std::string& path) {
    if (startsLikeTfLite(start) || (startsLikeOnnx(start) && extensionOf(path) != ".pb")) {
        return failure;
    }
    return recogniseOtherFile(start, path).value_or(Error{"this is not an ONNX or TFLite model"});
}

}  // namespace

Result<Model> importModel(const std::string& path, const std::stop_token& stop) {
    const FileStamp stamp = stampOf(path);
    Result<std::ifstream> stream = openFile(path);
    if (!stream) {
        return errorOf(stream);
    }
    Result<Model> model = importModel(*stream, stamp.size, path, stop);
    if (stampOf(path) != stamp) {
        return inFile({"it changed while it was being read"}, path);
    }
    if (model) {
        model->stamp = stamp;
    }
    return model;
}

Result<Model> importModel(std::istream& stream, Bytes size, const std::string& path,
                          const std::stop_token& stop) {
    if (size <= 0) {
        return inFile({"the file is empty"}, path);
    }
    std::string start;
    Result<Model> model = catchRejection([&] {
        start = readAt(stream, 0, std::min(size, kSniffedBytes));
        if (size > limits::kModelFileBytes) {
            reject("it is over the limit of 2 GiB for a model file");
        }
        stream.seekg(0);
        return startsLikeTfLite(start) ? readTfLite(stream, size, path, stop)
                                       : readOnnx(stream, size, path, stop);
    });
    if (!model) {
        const bool tooLarge = size > limits::kModelFileBytes;
        return inFile(tooLarge ? model.error() : explainFailure(model.error(), start, path), path);
    }
    model->path = path;
    return model;
}

Result<Model> importModel(const std::shared_ptr<const Patchwork>& content, const std::string& path,
                          const std::stop_token& stop) {
    const std::unique_ptr<std::streambuf> buffer = content->open();
    std::istream stream(buffer.get());
    return importModel(stream, content->size(), path, stop).map([&](Model model) {
        model.stamp.size = content->size();
        for (Value& value : model.values) {
            if (value.payload && value.payload->file == path) {
                value.payload->unwritten = content;
            }
            if (value.channelScales) {
                ChannelScales scales = *value.channelScales;
                scales.scales.unwritten = scales.zeroPoints.unwritten = content;
                value.channelScales = std::make_shared<const ChannelScales>(std::move(scales));
            }
        }
        return model;
    });
}

}  // namespace fitscope
