#pragma once

#include <vector>

#include "core/analysis/analyzer.hpp"
#include "core/settings/request.hpp"

namespace fitscope {

// Sets a lone variant against its model as it is.
void addBaseVariant(Request& request);

// Where one file is set against itself: shapes that only fill in unset axes are no what-if, so A
// gets them too.
void shareUnsetShapes(Request& request, const Analyzer& analyzer);

// The same, and if nothing else differs then, B becomes the int8 estimate.
// It reads the file if it must; one that cannot be read is left for whoever opens it next.
void compareWithItself(Request& request);

// The model as its file has it, on the same target. Shapes stay where they only fill in unset axes.
[[nodiscard]] Settings originalOf(Settings settings, const Model& imported);
// Gives every variant the runtime that such files usually run on, or else the default one.
void useUsualRuntime(Request& request, const std::vector<AnalyzerPtr>& analyzers);
// Takes one analyzer for each of the request's models, and gives one analysis for each variant.
[[nodiscard]] Result<std::vector<AnalysisPtr>> analyzeRequest(
    const std::vector<AnalyzerPtr>& analyzers, const Request& request,
    const std::stop_token& stop = {});

}  // namespace fitscope
