#include "core/advice/size_map.hpp"

#include "core/advice/ladders.hpp"
#include "core/base/text.hpp"
#include "core/passes/whatif/image.hpp"

namespace fitscope {
namespace {

constexpr int kMostColumns = 10;

// Returns why there are no smaller sizes, if there are none.
Status addSmallerSizes(const Analyzer& analyzer, const Analysis& analysis, SizeMap& map,
                       const std::stop_token& stop) {
    const Result<SizeLadder> ladder = sizeLadderOf(analysis.network());
    if (!ladder) {
        return errorOf(ladder);
    }
    const Status resizable =
        analyzer.analyze(ladder->resized(map.settings, ladder->sizes.front()), stop)
            .and_then([&](const AnalysisPtr& smaller) {
                return requireSameBatch(analysis.network(), smaller->network());
            });
    const auto step = static_cast<int>(ceilDivide(countOf(ladder->sizes), kMostColumns - 1));
    for (int at = step - 1; resizable && at < countOf(ladder->sizes); at += step) {
        map.sizes.insert(map.sizes.begin(), ladder->sizes[at]);
        map.inputShapes.insert(map.inputShapes.begin(),
                               resizedInput(ladder->input, ladder->sizes[at]).shape);
    }
    return resizable;
}

}  // namespace

Settings SizeMap::settingsAt(int atColumn, int atRow) const {
    Settings at = settings;
    at.whatIf.width = widths.at(atRow);
    if (atColumn != column && at.whatIf.crop) {
        at.whatIf.crop = {sizes.at(atColumn)[kRows], sizes.at(atColumn)[kColumns]};
    } else if (atColumn != column) {
        at.inputShapes = withInputShape(at.inputShapes, {inputName, inputShapes.at(atColumn)});
    }
    return at;
}

Result<SizeMap> layOutSizeMap(const Analyzer& analyzer, const Settings& settings,
                              const std::stop_token& stop) {
    const Result<AnalysisPtr> analysis = analyzer.analyze(settings, stop);
    if (!analysis) {
        return errorOf(analysis);
    }
    const Network& network = (*analysis)->network();
    if (!network.fullySized() || network.inputs.empty()) {
        return badInput("the map needs an input, and every size known");
    }
    const Tensor& input = network.tensors[imageInput(network).value_or(network.inputs.front())];
    SizeMap map{
        settings, input.name, {input.shape.value()}, {input.grid()}, {settings.whatIf.width}};
    const std::unique_ptr<const Analyzer> trial = analyzer.fork();
    std::vector<std::string> notes;
    if (const Status sizes = addSmallerSizes(*trial, **analysis, map, stop); !sizes) {
        notes.push_back(fmt::format("The input cannot be resized: {}.", sizes.error().cause));
    }
    Settings halved = settings;
    halved.whatIf.width /= 2;
    if (const Result<AnalysisPtr> narrower = trial->analyze(halved, stop)) {
        for (const double share : {0.875, 0.75, 0.625, 0.5, 0.375, 0.25, 0.125}) {
            map.widths.insert(map.widths.begin(), settings.whatIf.width * share);
        }
    } else {
        notes.push_back(narrower.error().reason() + ".");
    }
    map.column = countOf(map.sizes) - 1;
    map.row = countOf(map.widths) - 1;
    map.note = join(notes, " ");
    return map;
}

SizeCell planCell(const Analyzer& analyzer, const SizeMap& map, int column, int row,
                  const std::stop_token& stop) {
    const Result<AnalysisPtr> analysis = analyzer.analyze(map.settingsAt(column, row), stop);
    if (!analysis) {
        return {.problem = analysis.error().reason()};
    }
    return {(*analysis)->verdict, (*analysis)->facts->unscheduledBytes};
}

}  // namespace fitscope
