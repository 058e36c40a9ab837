#pragma once

#include "core/analysis/analyzer.hpp"
#include "core/analysis/recent_cache.hpp"
#include "core/fit/ladder.hpp"
#include "core/passes/whatif/variant.hpp"

namespace fitscope {

// Answers --rewrite. It searches a ladder of rewrites once. For a budget it then writes a few of
// them in memory, reads them back and analyses them, so each figure is that of a real file.
class Fitter {
public:
    [[nodiscard]] static Result<std::shared_ptr<const Fitter>> search(const Model& imported,
                                                                      const Settings& settings,
                                                                      const std::stop_token& stop);
    Fitter(ModelVariant base, rewrite::Source source, std::vector<fit::Rung> ladder,
           const PlanOptions& options);

    // The mildest rewrite that fits best; where none fits, or with no budget, the one that needs
    // least. Never one that does worse than the model as it is.
    [[nodiscard]] Result<Analysis> choose(const Settings& settings,
                                          const std::stop_token& stop) const;

    // The model that a rung gives.
    [[nodiscard]] Result<AnalyzerPtr> analyzerOf(int rung, const std::stop_token& stop) const;

private:
    [[nodiscard]] Result<AnalyzerPtr> write(const fit::Rung& rung,
                                            const std::stop_token& stop) const;
    [[nodiscard]] Result<Analysis> judge(int rung, const Settings& settings,
                                         const std::stop_token& stop) const;

    ModelVariant base_;
    rewrite::Source source_;
    std::vector<fit::Rung> ladder_;
    PlanOptions options_;
    mutable RecentCache<int, Analyzer> written_;
};

}  // namespace fitscope
