#include "core/advice/remedies.hpp"

#include <algorithm>
#include <tuple>

#include "core/advice/figures.hpp"
#include "core/advice/next_steps.hpp"
#include "core/advice/trials.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {

namespace {

RemedyGroup groupFor(const Analysis& before, const Remedy& remedy) {
    if (standingOf(*remedy.result) <= std::max(standingOf(before), Standing::InDoubt)) {
        return RemedyGroup::NotEnough;
    }
    if (isOneOf(remedy.kind, {RemedyKind::Budget, RemedyKind::Board})) {
        return RemedyGroup::Hardware;
    }
    if (remedy.kind == RemedyKind::Runtime) {
        return RemedyGroup::OtherRuntime;
    }
    constexpr double kMostChanged = 0.25;
    if (remedy.kind == RemedyKind::Crops &&
        remedy.result->facts->crops.value().changedShare.value_or(1) > kMostChanged) {
        return RemedyGroup::ChangesResults;
    }
    return remedy.retraining ? RemedyGroup::Retraining : RemedyGroup::NoRetraining;
}

// Of changes that need retraining, the mildest keeps most of the model's work. The others stay as
// they were tried, but for crops, which change results.
auto rankOf(const Remedy& remedy) {
    return std::tuple(remedy.group, remedy.retraining, remedy.kind == RemedyKind::Crops,
                      remedy.retraining ? -remedy.result->network().macs() : 0);
}

}  // namespace

std::string_view nameOf(RemedyGroup group) {
    static constexpr std::array kNames = {"no_retraining", "retraining", "changes_results",
                                          "other_runtime", "not_enough", "hardware"};
    return kNames.at(static_cast<std::size_t>(group));
}

std::string_view nameOf(RemedyKind kind) {
    static constexpr std::array kNames = {
        "int8",        "int8_io",      "stream_input", "recompute",    "lz4",        "xip",
        "budget",      "runtime",      "board",        "crops",        "input_size", "local_width",
        "width",       "stride_first", "drop_skip",    "narrow_skips", "add_skips",  "resize_conv",
        "combination", "kernels",      "rewrite"};
    return kNames.at(static_cast<std::size_t>(kind));
}

Result<Advice> advise(const Analyzer& analyzer, const Settings& settings,
                      const Progress& progress) {
    const Result<AnalysisPtr> before = analyzer.analyze(settings, progress.stop);
    if (!before) {
        return errorOf(before);
    }
    if (!(*before)->verdict || (*before)->lowerBoundsOnly ||
        standingOf(**before) == Standing::FitsOnChip) {
        return Advice{*before};
    }
    Trials trials(analyzer, *before, progress.stop);
    // Each of the later changes would take a search of its own, so they start from the model as it
    // is.
    Settings unwritten = settings;
    unwritten.whatIf.rewrite = false;
    const Result<AnalysisPtr> plain = analyzer.analyze(unwritten, progress.stop);
    if (!plain) {
        return errorOf(plain);
    }
    std::optional<Trials> apart;
    if (settings.whatIf.rewrite) {
        apart.emplace(analyzer, *plain, progress.stop);
    }
    constexpr int kKeepingTheRewrite = 3;
    const std::array families = {tryRewriting,  tryExportOptions, tryBudgets,      tryOtherTargets,
                                 tryInputSizes, tryWidths,        tryArchitecture, tryCombinations};
    for (int done = 0; done < countOf(families); ++done) {
        if (progress.report) {
            progress.report(done, countOf(families));
        }
        families[done](apart && done >= kKeepingTheRewrite ? *apart : trials);
    }
    for (Remedy& remedy : apart ? std::move(apart->advice().remedies) : std::vector<Remedy>()) {
        if (standingOf(*remedy.result) > std::max(standingOf(**before), Standing::InDoubt)) {
            remedy.arguments = argumentsFor(remedy.result->settings, settings);
            trials.advice().remedies.push_back(std::move(remedy));
        }
    }
    for (Remedy& remedy : trials.advice().remedies) {
        remedy.group = groupFor(**before, remedy);
        addNextStep(**plain, remedy);
    }
    std::ranges::stable_sort(trials.advice().remedies, {}, rankOf);
    return std::move(trials.advice());
}

const Remedy* Advice::recommended() const {
    const std::vector<const Remedy*> first = best(1);
    return first.empty() ? nullptr : first.front();
}

std::vector<const Remedy*> Advice::best(int count) const {
    std::vector<const Remedy*> chosen;
    for (const Remedy& remedy : remedies) {
        const bool isNew = std::ranges::none_of(
            chosen, [&](const Remedy* other) { return other->kind == remedy.kind; });
        if (countOf(chosen) < count && isNew && remedy.group != RemedyGroup::NotEnough) {
            chosen.push_back(&remedy);
        }
    }
    return chosen;
}

std::vector<Change> changesBetween(const Analysis& before, const Analysis& after) {
    std::vector<Change> changes;
    for (const auto& [from, to] : figuresSideBySide(before, after)) {
        // It counts shared bytes twice, so it says nothing of a model whose plan shares them.
        const bool misleads =
            from.label == kPeakLabel && after.facts->rewriting && after.facts->rewriting->plan;
        if (from.headline && !misleads && from.value && to.value && from.text != to.text) {
            changes.push_back({from.label, from.text, to.text});
        }
    }
    return changes;
}

}  // namespace fitscope
