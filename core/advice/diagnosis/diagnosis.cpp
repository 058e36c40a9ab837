#include "core/advice/diagnosis/diagnosis.hpp"

#include <algorithm>
#include <array>

#include "core/advice/diagnosis/beside_model.hpp"
#include "core/advice/diagnosis/build_info.hpp"
#include "core/advice/diagnosis/log_text.hpp"
#include "core/advice/diagnosis/unallocated.hpp"
#include "core/base/cancel.hpp"
#include "core/base/encoding.hpp"
#include "core/base/rejection.hpp"
#include "core/base/text.hpp"

namespace fitscope::logs {
namespace {

const std::vector<Tool>& knownTools() {
    static const std::vector<Tool> kTools = {neuralArtTool(),   edgeAiTool(), tflmTool(),
                                             edgeImpulseTool(), espIdfTool(), linkerTool(),
                                             velaTool(),        tigrisTool()};
    return kTools;
}

struct Sighting {
    const Tool* tool = nullptr;
    const Message* message = nullptr;
    Match match;

    [[nodiscard]] bool isCause() const {
        return !message->onlyAlone &&
               (!message->heading.empty() || message->effect == Effect::Unallocated);
    }
    [[nodiscard]] std::optional<Bytes> size() const {
        return match.sizes.empty() ? std::nullopt : std::optional(match.sizes.front());
    }

    [[nodiscard]] std::string fill(std::string_view wording) const {
        std::string text(wording);
        const std::vector<Bytes>& sizes = match.sizes;
        for (std::size_t at = 0; at < sizes.size(); ++at) {
            text = replaceAll(text, fmt::format("{{{}}}", at), sizeInFull(sizes[at]));
        }
        if (sizes.size() > 1) {
            text = replaceAll(text, "{gap}", sizeInFull(std::max<Bytes>(sizes[0] - sizes[1], 0)));
        }
        return match.names.empty() ? text
                                   : replaceAll(text, "{a}", shortened(validUtf8(match.names[0])));
    }
};

// In the log's order. A consequence is kept only where its tool names no cause.
std::vector<Sighting> findMessages(const LogText& log, const std::stop_token& stop) {
    std::vector<Sighting> sightings;
    for (const Tool& tool : knownTools()) {
        bool explained = false;
        for (const Message& message : tool.messages) {
            throwIfStopped(stop);
            if ((message.onlyAlone && explained) ||
                (!message.needs.empty() && !log.holds(message.needs))) {
                continue;
            }
            for (Match& match : log.find(message.pattern, message.most)) {
                sightings.push_back({&tool, &message, std::move(match)});
                explained = explained || message.onlyAlone || sightings.back().isCause();
            }
        }
    }
    std::ranges::stable_sort(sightings, {}, [](const Sighting& seen) { return seen.match.at; });
    return sightings;
}

const Sighting* firstWith(const std::vector<Sighting>& sightings, Effect effect) {
    const auto found = std::ranges::find(sightings, effect,
                                         [](const Sighting& seen) { return seen.message->effect; });
    return found == sightings.end() ? nullptr : &*found;
}

// A wider pattern may find a figure again that a narrower one has named.
void addFigures(const std::vector<Sighting>& sightings, std::vector<LogFigure>& figures) {
    std::vector<std::pair<std::string_view, std::vector<Bytes>>> listed;
    for (const Sighting& seen : sightings) {
        const std::pair key(seen.message->kind, seen.match.sizes);
        if (seen.match.names.empty() && contains(listed, key)) {
            continue;
        }
        listed.push_back(key);
        const std::vector<std::string_view> labels = split(seen.message->labels, '|');
        for (std::size_t at = 0; at < seen.match.sizes.size(); ++at) {
            figures.push_back({seen.fill(labels.at(at)), seen.match.sizes[at]});
        }
    }
}

void addExplanations(const std::vector<Sighting>& sightings, Diagnosis& diagnosis) {
    std::vector<Explanation>& explanations = diagnosis.explanations;
    const Analysis* analysis = diagnosis.analysis.get();
    for (const auto& seen : sightings) {
        const Message& message = *seen.message;
        if (!message.heading.empty()) {
            explanations.push_back({std::string(message.kind), seen.fill(message.heading),
                                    seen.fill(message.text), message.basis});
        }
        if (analysis == nullptr || seen.tool->runtime != analysis->settings.target.runtime) {
            continue;
        }
        if (auto beside = compareWithModel(message.counterpart, seen.size(), *analysis)) {
            explanations.push_back(std::move(*beside));
        }
    }
    const Sighting* unallocated = firstWith(sightings, Effect::Unallocated);
    if (unallocated != nullptr) {
        const bool itsOwn = unallocated->tool->id == diagnosis.tool;
        std::ranges::move(
            explainUnallocated(unallocated->match.sizes.at(0), itsOwn ? analysis : nullptr),
            std::back_inserter(explanations));
    }
    if (explanations.empty()) {
        explanations.push_back({"no_failure", "These lines report no failure",
                                "They give only the figures above.", Basis::Observed});
    }
    if (analysis == nullptr) {
        explanations.push_back({"no_model", "Add the model for more",
                                "With the model and the board, fitscope sets these figures beside "
                                "the model's own and names the layer at its peak.",
                                Basis::Computed});
    } else if (unallocated == nullptr || analysis->lowerBoundsOnly) {
        explanations.push_back(summariseModel(*analysis));
    }
}

Diagnosis notRecognised() {
    return {.explanations = {{"not_recognised", "No known message",
                              "fitscope does not recognise this log, and will not guess. It knows "
                              "the memory errors of ST's compilers, TensorFlow Lite Micro, the GNU "
                              "linker, ESP-IDF, Edge Impulse, Vela and TiGrIS. Include the first "
                              "error of the build or of the serial output.",
                              Basis::Observed}}};
}

// A diagnosis without explanations yet, with the model analysed as that tool would run it.
Result<Diagnosis> openDiagnosis(const Tool& tool, const Analyzer* analyzer, Settings settings,
                                const std::stop_token& stop) {
    Diagnosis diagnosis{.tool = std::string(tool.id), .toolTitle = std::string(tool.title)};
    if (analyzer == nullptr) {
        return diagnosis;
    }
    std::string& runtime = settings.target.runtime;
    if (runtime != tool.runtime && (!tool.anyRuntime || runtime == kDefaultRuntime)) {
        runtime = tool.runtime;
        settings.options = {};
    }
    return analyzer->analyze(settings, stop).map([&](AnalysisPtr analysis) {
        diagnosis.analysis = std::move(analysis);
        return diagnosis;
    });
}

Result<Diagnosis> diagnoseLog(const LogText& log, const Analyzer* analyzer, Settings settings,
                              const std::stop_token& stop) {
    const std::vector<Sighting> sightings = findMessages(log, stop);
    if (sightings.empty()) {
        return notRecognised();
    }
    const Sighting* budget = firstWith(sightings, Effect::FastBudget);
    if (budget != nullptr && !settings.target.budgets.fast) {
        settings.target.budgets.fast = budget->size();
    }
    const auto cause = std::ranges::find_if(sightings, &Sighting::isCause);
    const Tool& tool = *(cause == sightings.end() ? sightings.front() : *cause).tool;
    Result<Diagnosis> diagnosis = openDiagnosis(tool, analyzer, settings, stop);
    if (diagnosis) {
        addFigures(sightings, diagnosis->figures);
        addExplanations(sightings, *diagnosis);
    }
    return diagnosis;
}

}  // namespace
}  // namespace fitscope::logs

namespace fitscope {

std::string_view nameOf(Basis basis) {
    constexpr std::array kNames = {"documented", "observed", "inferred", "computed"};
    return kNames.at(static_cast<std::size_t>(basis));
}

Result<Diagnosis> diagnose(std::string_view log, const Analyzer* analyzer, const Settings& settings,
                           const std::stop_token& stop) {
    if (trimmed(log).empty()) {
        return badInput("the log is empty");
    }
    if (!logs::isBuildInfo(log)) {
        return logs::diagnoseLog(logs::LogText(log), analyzer, settings, stop);
    }
    return logs::openDiagnosis(logs::neuralArtTool(), analyzer, settings, stop)
        .and_then([&](Diagnosis diagnosis) {
            return catchRejection([&] {
                logs::readBuildInfo(log, diagnosis);
                return diagnosis;
            });
        });
}

}  // namespace fitscope
