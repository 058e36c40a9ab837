#include "core/analysis/requests.hpp"

#include "core/settings/changes.hpp"

namespace fitscope {

void addBaseVariant(Request& request) {
    if (!request.compares()) {
        const Variant base{request.variants.front().model, withModelOf({}, request.settings())};
        request.variants.insert(request.variants.begin(), base);
    }
}

void shareUnsetShapes(Request& request, const Analyzer& analyzer) {
    std::vector<InputShape>& shapes = request.variants.front().settings.inputShapes;
    if (!request.comparesSettings() || !shapes.empty() || request.settings().inputShapes.empty()) {
        return;
    }
    if (const auto asFiled = analyzer.infer({}); asFiled && !unsetInputs(**asFiled).empty()) {
        shapes = request.settings().inputShapes;
    }
}

void compareWithItself(Request& request) {
    if (!request.settings().inputShapes.empty()) {
        std::ignore = Analyzer::open(request.subject().model).map([&](const AnalyzerPtr& analyzer) {
            shareUnsetShapes(request, *analyzer);
        });
    }
    if (request.variants.front() == request.variants.back()) {
        request.variants.back().settings.whatIf.asInt8 = true;
    }
}

Result<std::vector<AnalysisPtr>> analyzeRequest(const std::vector<AnalyzerPtr>& analyzers,
                                                const Request& request,
                                                const std::stop_token& stop) {
    std::vector<AnalysisPtr> analyses;
    for (const Variant& variant : request.variants) {
        const Analyzer& analyzer = analyses.empty() ? *analyzers.front() : *analyzers.back();
        const Result<AnalysisPtr> analysis = analyzer.analyze(variant.settings, stop);
        if (!analysis) {
            return errorOf(analysis);
        }
        analyses.push_back(*analysis);
    }
    return analyses;
}

}  // namespace fitscope
