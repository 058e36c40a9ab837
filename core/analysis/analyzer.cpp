#include "core/analysis/analyzer.hpp"

#include "core/analysis/judge.hpp"
#include "core/analysis/model_facts.hpp"
#include "core/analysis/recent_cache.hpp"
#include "core/base/cancel.hpp"
#include "core/import/import.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {

struct Analyzer::Preparation {
    std::shared_ptr<const ModelFacts> facts;
    std::unique_ptr<const Prepared> prepared;
};

class Analyzer::Cache {
public:
    RecentCache<Settings, ModelFacts> facts;
    RecentCache<Settings, Preparation> preparations;
};

Result<AnalyzerPtr> Analyzer::open(const std::string& path, const std::stop_token& stop) {
    return importModel(path, stop).map([](Model model) {
        return std::make_shared<const Analyzer>(std::move(model));
    });
}

Analyzer::Analyzer(Model imported)
    : imported_(std::move(imported)), cache_(std::make_unique<Cache>()) {}

Analyzer::~Analyzer() = default;

std::unique_ptr<const Analyzer> Analyzer::fork() const {
    return std::make_unique<const Analyzer>(imported_);
}

Result<std::shared_ptr<const Model>> Analyzer::infer(const std::vector<InputShape>& shapes,
                                                     const std::stop_token& stop) const {
    Result<Model> model = inferShapes(imported_, shapes, stop);
    if (!model) {
        return inFile(model.error(), imported_.path);
    }
    return std::make_shared<const Model>(std::move(*model));
}

Result<std::shared_ptr<const Analyzer::Preparation>> Analyzer::preparationFor(
    const Settings& settings, const std::stop_token& stop) const {
    const Runtime& runtime = runtimeOf(settings.target.runtime);
    const auto makeFacts = [&] {
        return buildVariant(imported_, settings.inputShapes, settings.whatIf,
                            runtime.fusion(imported_.format), stop)
            .map([](ModelVariant variant) {
                return std::make_shared<const ModelFacts>(factsOf(std::move(variant)));
            });
    };
    const Settings key = keyFor(Invalidates::Preparation, settings);
    const auto prepare = [&](const std::shared_ptr<const ModelFacts>& facts) {
        const Subject subject{facts->model, facts->network, key.options, facts->faithful,
                              key.target.kernels};
        return std::make_shared<const Preparation>(
            Preparation{facts, runtime.prepare(subject, stop)});
    };
    auto preparation = cache_->preparations.findOrMake(key, [&] {
        return cache_->facts.findOrMake(keyFor(Invalidates::Network, settings), makeFacts)
            .map(prepare);
    });
    if (!preparation) {
        return inFile(preparation.error(), imported_.path);
    }
    return preparation;
}

Result<Analysis> Analyzer::judged(const Settings& settings, const std::stop_token& stop) const {
    throwIfStopped(stop);
    return preparationFor(settings, stop).map([&](const std::shared_ptr<const Preparation>& ready) {
        Outcome outcome = ready->prepared->plan(settings.target);
        FlashFigures& flash = outcome.flash;
        if (!flash.int8Estimate && ready->facts->int8Twin) {
            flash.int8Estimate = ready->prepared->flashFor(*ready->facts->int8Twin, outcome.plan);
        } else if (!flash.int8Estimate) {
            flash.int8Estimate = flash.uncompressed ? flash.uncompressed : flash.plan;
        }
        return judge(settings, ready->facts, std::move(outcome));
    });
}

Result<AnalysisPtr> Analyzer::analyze(const Settings& settings, const std::stop_token& stop) const {
    const auto shared = [](Analysis analysis) {
        return std::make_shared<const Analysis>(std::move(analysis));
    };
    Result<Analysis> analysis = judged(settings, stop);
    const auto& all = runtimes();
    const auto usual = std::ranges::find(all, imported_.format, &Runtime::usualFor);
    if (analysis && settings.target.runtime == kDefaultRuntime && usual != all.end()) {
        Settings there = settings;
        there.target.runtime = usual->name;
        analysis->usual = judged(there, stop).map(shared).value_or(nullptr);
    }
    return std::move(analysis).map(shared);
}

Status Analyzer::check(const Analysis& analysis, const std::stop_token& stop) const {
    return preparationFor(analysis.settings, stop)
        .and_then([&](const std::shared_ptr<const Preparation>& ready) {
            return ready->prepared->check(analysis.network(), analysis.plan, stop);
        });
}

Result<std::vector<StageTrace>> Analyzer::trace(const Analysis& analysis,
                                                const std::stop_token& stop) const {
    if (!analysis.failures.empty()) {
        return badInput("no plan fits");
    }
    return preparationFor(analysis.settings, stop)
        .and_then([&](const std::shared_ptr<const Preparation>& ready) {
            return ready->prepared->trace(analysis.plan, analysis.settings.target, stop);
        });
}

}  // namespace fitscope
