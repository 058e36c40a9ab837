#include "core/advice/trials.hpp"

#include <algorithm>

#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/passes/whatif/image.hpp"
#include "core/run/run.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {
namespace {

bool failsBy(const Analysis& analysis, FailureKind kind) {
    return std::ranges::count(analysis.failures, kind, &Failure::kind) > 0;
}

}  // namespace

std::string fitsInWords(const Analysis& analysis) {
    return fmt::format(
        "{} {}", analysis.promises() ? "fits" : "may fit",
        standingOf(analysis) == Standing::FitsOnChip ? "in fast memory alone" : "with slow memory");
}

Trials::Trials(const Analyzer& analyzer, AnalysisPtr before, std::stop_token stop)
    : analyzer_(analyzer.fork()), stop_(std::move(stop)), advice_{std::move(before)} {
    const Analysis& now = *advice_.before;
    const bool tiles = now.runtime().tiles;
    const bool mayUsePool = now.settings.target.budgets.slow != 0;
    if (now.memory.bounds) {
        obstacles_.push_back({"the need with margin", [](const Analysis& a) {
                                  return a.memory.bounds ? std::optional(a.memory.bounds->ample)
                                                         : std::nullopt;
                              }});
    } else if (failsBy(now, FailureKind::Fast) && tiles && mayUsePool) {
        obstacles_.push_back({"the floor", [](const Analysis& a) { return a.memory.floor; }});
    } else if (failsBy(now, FailureKind::Slow) && tiles && mayUsePool) {
        obstacles_.push_back({"the slow pool", [](const Analysis& a) { return a.memory.slow; }});
    } else if (now.failures.size() != 1 || !failsBy(now, FailureKind::Flash)) {
        obstacles_.push_back(
            {tiles ? "the need without a slow pool" : "the arena", [](const Analysis& a) {
                 return a.memory.noPoolFloor ? a.memory.noPoolFloor : a.memory.untiled;
             }});
    }
    if (failsBy(now, FailureKind::Flash)) {
        obstacles_.push_back({"flash", [](const Analysis& a) { return a.flash.plan; }});
    }
}

Result<AnalysisPtr> Trials::plan(const Settings& wanted) {
    const auto known =
        std::ranges::find_if(planned_, [&](const auto& entry) { return entry.first == wanted; });
    if (known != planned_.end()) {
        return known->second;
    }
    Result<AnalysisPtr> result = analyzer_->analyze(wanted, stop_);
    if (result && wanted.inputShapes != settings().inputShapes) {
        result =
            requireSameBatch(before().network(), (*result)->network()).map([&] { return *result; });
    }
    return planned_.emplace_back(wanted, result).second;
}

std::vector<Standing> Trials::goals() const {
    std::vector<Standing> all = {Standing::FitsWithSlow, Standing::FitsOnChip};
    std::erase_if(all, [&](Standing goal) { return goal <= standingOf(before()); });
    return all;
}

std::optional<int> Trials::firstToReach(const std::vector<Settings>& steps, Standing goal) {
    // The smallest steps may be too small to build; they count as far enough while searching.
    const auto found = std::ranges::partition_point(steps, [&](const Settings& step) {
        const Result<AnalysisPtr> result = plan(step);
        return result && standingOf(**result) < goal;
    });
    for (auto step = found; step != steps.end(); ++step) {
        if (const Result<AnalysisPtr> result = plan(*step);
            result && standingOf(**result) >= goal) {
            return static_cast<int>(step - steps.begin());
        }
    }
    return std::nullopt;
}

Remedy Trials::remedyFor(const Lever& lever, AnalysisPtr result) const {
    // A move to our own runtime is a way out only if that can build the model.
    const bool moves = result && result->buildable && !before().buildable;
    return {lever.kind,
            lever.title,
            moves ? lever.text + " " + buildNote(*result) : lever.text,
            lever.retraining,
            argumentsFor(lever.settings, settings()),
            std::move(result)};
}

void Trials::judge(const Lever& lever) {
    const Result<AnalysisPtr> result = plan(lever.settings);
    if (!result) {
        dismiss(lever, "It cannot be done: " + result.error().cause + ".");
    } else if (offerIfItFits(lever)) {
        return;
    } else if (eases(**result)) {
        advice_.remedies.push_back(remedyFor(lever, *result));
        advice_.remedies.back().text +=
            fmt::format(" It {}, which is not enough alone.", effectOf(**result));
    } else {
        dismiss(lever, fmt::format("It {}.", effectOf(**result)), *result);
    }
}

bool Trials::offerIfItFits(const Lever& lever) {
    const Result<AnalysisPtr> result = plan(lever.settings);
    if (!result || standingOf(**result) <= std::max(standingOf(before()), Standing::InDoubt)) {
        return false;
    }
    if (std::ranges::none_of(advice_.remedies, [&](const Remedy& known) {
            return known.result->settings == lever.settings;
        })) {
        advice_.remedies.push_back(remedyFor(lever, *result));
    }
    return true;
}

void Trials::dismiss(const Lever& lever, const std::string& why, AnalysisPtr result) {
    advice_.unhelpful.push_back(remedyFor(lever, std::move(result)));
    advice_.unhelpful.back().text = why;
}

std::string Trials::effectOf(const Analysis& after) const {
    std::vector<std::string> effects;
    for (const Obstacle& obstacle : obstacles_) {
        const std::optional<Bytes> from = obstacle.figure(before());
        const std::optional<Bytes> to = obstacle.figure(after);
        if (!from || !to) {
            effects.push_back(fmt::format("has no known effect on {}", obstacle.label));
        } else if (from == to) {
            effects.push_back(fmt::format("leaves {} at {}", obstacle.label, formatNeed(*to)));
        } else {
            effects.push_back(fmt::format("{} {} from {} to {}", to < from ? "lowers" : "raises",
                                          obstacle.label, formatSizeBeside(*from, *to),
                                          formatSizeBeside(*to, *from)));
        }
    }
    return listInWords(effects);
}

bool Trials::eases(const Analysis& after) const {
    constexpr double kWorthwhile = 0.95;
    const bool newFailure = std::ranges::any_of(
        after.failures, [&](const Failure& failure) { return !failsBy(before(), failure.kind); });
    return !newFailure && std::ranges::any_of(obstacles_, [&](const Obstacle& obstacle) {
        const std::optional<Bytes> from = obstacle.figure(before());
        const std::optional<Bytes> to = obstacle.figure(after);
        return from > 0 && to && ratioOf(*to, from.value()) <= kWorthwhile;
    });
}

}  // namespace fitscope
