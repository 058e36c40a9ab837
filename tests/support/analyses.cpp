#include "tests/support/analyses.hpp"

#include <map>
#include <set>

#include "core/base/json.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {

std::string TruthCase::path() const {
    return sharedPath.empty() ? sampleModel(name) : sharedModel(sharedPath).value();
}

std::vector<TruthCase> truthCases() {
    std::vector<TruthCase> cases = {
        {"unet320_f32"}, {"unet320_int8"}, {"mobilenetv2_f32"}, {"mobilenetv2_int8"}};
    const std::optional<std::string> folder = sharedFile("models/truth");
    if (!folder) {
        return cases;
    }
    const std::filesystem::directory_iterator files(toPath(*folder));
    for (const auto& file : std::set(begin(files), end(files))) {
        const Json truth = Json::parse(readBytes(fromPath(file.path())));
        TruthCase each{fromPath(file.path().stem()), truth["model"]};
        for (const auto& input : truth["input_shapes"].items()) {
            if (truth["override"].get<bool>()) {
                each.inputShapes.push_back({input.key(), input.value().get<Shape>()});
            }
        }
        if (!each.name.starts_with("sample_") &&
            std::ranges::count(cases, each.name, &TruthCase::name) == 0) {
            cases.push_back(std::move(each));
        }
    }
    return cases;
}

const Analyzer& sampleAnalyzer(const std::string& name) {
    static std::map<std::string, AnalyzerPtr> opened;
    if (!opened.contains(name)) {
        opened[name] = Analyzer::open(sampleModel(name)).value();
    }
    return *opened[name];
}

Settings withBudgets(Budgets budgets, const std::string& runtime) {
    return {{.runtime = runtime, .budgets = budgets}};
}

AnalysisPtr analyzed(const Analyzer& analyzer, const Settings& settings) {
    Result<AnalysisPtr> analysis = analyzer.analyze(settings);
    if (!analysis) {
        throw std::runtime_error(analysis.error().message());
    }
    return *analysis;
}

AnalysisPtr analyzedFile(const std::string& name, const Settings& settings) {
    return analyzed(*Analyzer::open(projectFile("tests/data/" + name)).value(), settings);
}

std::vector<FailureKind> failureKinds(const Analysis& analysis) {
    std::set<FailureKind> kinds;
    for (const Failure& failure : analysis.failures) {
        kinds.insert(failure.kind);
    }
    return {kinds.begin(), kinds.end()};
}

std::string findingText(const Analysis& analysis, FindingKind kind) {
    const auto found = std::ranges::find(analysis.findings, kind, &Finding::kind);
    return found == analysis.findings.end() ? "" : found->text;
}

}  // namespace fitscope::test
