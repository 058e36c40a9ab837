#include "core/run/fitted_file.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/fitting.hpp"
#include "core/base/cancel.hpp"
#include "core/write/writer.hpp"

namespace fitscope {

Status checkWritable(const Analysis& analysis, const std::string& path) {
    const Model& original = *analysis.facts->rewriting->original;
    if (analysis.settings.whatIf.asInt8) {
        return badInput(
            "--as-int8 is an estimate, and cannot be written. Quantize the model first");
    }
    std::set<std::string> sources = {original.path};
    for (const Value& value : original.values) {
        sources.insert(value.payload ? value.payload->file : original.path);
    }
    if (std::ranges::any_of(sources,
                            [&](const std::string& file) { return isSameFile(path, file); })) {
        return inFile({.cause = "that is the model itself, which is never overwritten",
                       .hint = "Choose another name."},
                      path);
    }
    const std::string own = fmt::format(".{}", nameOf(original.format));
    if (listsWord(".onnx .tflite .c .cc .cpp .h .fitscope", extensionOf(path)) &&
        extensionOf(path) != own) {
        return inFile(
            {.cause = fmt::format("the model is written in its own format, so name it {}", own)},
            path);
    }
    return {};
}

Result<FittedFile> saveFittedModel(const Analysis& analysis, const std::string& path,
                                   const Progress& progress) {
    if (const Status writable = checkWritable(analysis, path); !writable) {
        return errorOf(writable);
    }
    FittedFile saved{path, proveRewrite(analysis, progress)};
    throwIfStopped(progress.stop);
    return analysis.facts->rewriting->content->readAll()
        .and_then([&](const std::string& bytes) { return writeFileAtomically(path, bytes); })
        .and_then([&] { return Analyzer::open(path); })
        .and_then([&](const AnalyzerPtr& analyzer) {
            return analyzer->analyze(settingsOfWritten(analysis.settings));
        })
        .map([&](const AnalysisPtr& read) {
            saved.analysis = read;
            return std::move(saved);
        });
}

Result<std::string> contentOf(const Analysis& analysis, const std::stop_token& stop) {
    if (const auto& rewriting = analysis.facts->rewriting) {
        std::ignore = proveRewrite(analysis, {stop});
        return rewriting->content->readAll();
    }
    return rewrite::Source::of(analysis.facts->model, {})
        .and_then([](const rewrite::Source& source) {
            return write::writeModel({source, rewrite::draftOf(source.network()), {}});
        })
        .and_then([](const write::Written& written) { return written.content.readAll(); });
}

}  // namespace fitscope
