#include <random>

#include <gmock/gmock.h>

#include "core/analysis/fitter.hpp"
#include "core/base/text.hpp"
#include "core/import/import.hpp"
#include "core/passes/rewrite/channel_groups.hpp"
#include "core/passes/rewrite/whole_graph.hpp"
#include "core/run/proof.hpp"
#include "core/runtimes/tflm/charges.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"
#include "tests/support/random_tflite.hpp"
#include "tests/support/runs.hpp"

// Cuts random graphs in ways that no search would choose.
namespace fitscope::test {
namespace {

using ::testing::HasSubstr;

class ForcedCuts {
public:
    ForcedCuts(const std::string& bytes, unsigned seed, Sharing sharing)
        : random_(seed),
          imported_(importModel(folder_.write("model", bytes)).value()),
          settings_(withBudgets({}, imported_.format == Format::TfLite ? "tflm" : "arena")),
          base_(buildVariant(imported_, {}, {},
                             runtimeOf(settings_.target.runtime).fusion(imported_.format))
                    .value()),
          source_(rewrite::Source::of(base_.model, {}).value()),
          costs_(tflm::rewriteCosts(source_, KernelSet::CmsisDsp)) {
        costs_ = costs_ ? std::move(costs_) : std::make_unique<fit::Costs>(1);
        settings_.options.sharing = sharing;
        settings_.target.kernels = KernelSet::CmsisDsp;
        settings_.whatIf.rewrite = true;
    }

    fit::Rung cutAtRandom() {
        fit::Rung rung{rewrite::draftOf(source_.network())};
        rung.foldedPads = foldPads(source_, rung.draft);
        const bool shares =
            costs_->takesOffsets() && settings_.options.sharing == Sharing::Portable;
        const fit::CoverSearch search(source_, *costs_, rung.draft, shares);
        const int steps = countOf(rung.draft.steps);
        for (int first = 0; first < steps; ++first) {
            fit::Recipe recipe{{first, std::min(first + below(7), steps - 1)},
                               below(3) == 0,
                               {2 + below(below(4) == 0 ? 12 : 3), below(2) == 0,
                                0.5 * (1 + below(4)), 0.5 * below(3), below(2) == 0}};
            recipe.steps.last =
                OpId(std::min<int>(recipe.steps.last, recipe.byChannels ? first + 2 : steps));
            if (isAllowed(rung.draft, recipe) && search.build({recipe})) {
                rung.recipes.push_back(recipe);
                first = recipe.steps.last;
            }
        }
        rung.draft = search.build(rung.recipes).value();
        packing::Work work(20'000, {});
        settle(source_, *costs_, settings_.options.sharing, rung, work);
        return rung;
    }

    [[nodiscard]] Analysis written(const fit::Rung& rung) const {
        const Result<Analysis> analysis =
            Fitter(base_, source_, {rung}, settings_.options).choose(settings_, {});
        if (!analysis) {
            throw std::runtime_error(analysis.error().message());
        }
        return *analysis;
    }

private:
    int below(int count) { return static_cast<int>(random_() % count); }

    [[nodiscard]] bool isAllowed(const rewrite::Draft& draft, const fit::Recipe& recipe) const {
        const rewrite::Draft region = excerptOf(draft, draft.lives(), recipe.steps).draft;
        return recipe.byChannels
                   ? canGroupChannels(source_, region)
                   : std::ranges::all_of(region.steps, [&](const rewrite::Step& step) {
                         return source_.rowRuleOf(step).has_value();
                     });
    }

    std::mt19937 random_;
    ScratchFolder folder_;
    Model imported_;
    Settings settings_;
    ModelVariant base_;
    rewrite::Source source_;
    std::unique_ptr<fit::Costs> costs_;
};

bool wasRun(const Proof& proof) {
    return !proof.checked.empty() && proof.checked.back().starts_with("Both models were run");
}

TEST(ForcedCuts, RandomTfLiteGraphsComputeTheSameInTheArenaThatTheSearchCounted) {
    std::map<CutRegion::Kind, int> kinds;
    for (unsigned seed = 0; seed < 240; ++seed) {
        SCOPED_TRACE(seed);
        ForcedCuts cuts(randomTfLite(seed, seed % 4 != 0), seed,
                        seed % 3 == 0 ? Sharing::Strict : Sharing::Portable);
        const fit::Rung rung = cuts.cutAtRandom();
        const Analysis analysis = cuts.written(rung);
        EXPECT_TRUE(wasRun(proveRewrite(analysis)));
        EXPECT_THAT(analysis.failures, ::testing::IsEmpty());
        EXPECT_THAT(analysis.model().warnings, ::testing::IsEmpty());
        const Bytes arena = analysis.memory.fast.value();
        // The search only estimates TFLM's start-up, which can set the arena of many tiny bands.
        const bool startUpDecides = mentions(analysis.plan.buffers.back().name, "start-up");
        EXPECT_LE(std::abs(arena - rung.need), 600 + (arena / (startUpDecides ? 12 : 20)));
        for (const CutRegion& region : analysis.facts->rewriting->regions) {
            ++kinds[region.kind];
        }
    }
    EXPECT_GT(kinds[CutRegion::Kind::RecomputedHalos], 80);
    EXPECT_GT(kinds[CutRegion::Kind::KeptRows], 80);
    EXPECT_GT(kinds[CutRegion::Kind::Channels], 8);
}

TEST(ForcedCuts, RandomOnnxGraphsComputeTheSame) {
    int regions = 0;
    for (unsigned seed = 0; seed < 160; ++seed) {
        SCOPED_TRACE(seed);
        ForcedCuts cuts(randomModel(seed, seed % 2 == 0).bytes, seed, Sharing::Strict);
        const Analysis analysis = cuts.written(cuts.cutAtRandom());
        EXPECT_TRUE(wasRun(proveRewrite(analysis)));
        regions += countOf(analysis.facts->rewriting->regions);
    }
    EXPECT_GT(regions, 100);
}

TEST(ForcedCuts, TheProofCatchesAWrongHaloAndAWrongOffset) {
    ForcedCuts cuts(randomTfLite(1, true), 1, Sharing::Strict);
    const auto isLowerSlice = [](const rewrite::Step& step) {
        return step.action == rewrite::Action::Slice && step.firstRow > 0;
    };
    fit::Rung rung = cuts.cutAtRandom();
    while (std::ranges::none_of(rung.draft.steps, isLowerSlice)) {
        rung = cuts.cutAtRandom();
    }
    const auto faultOf = [&](const fit::Rung& spoilt) -> std::string {
        try {
            std::ignore = proveRewrite(cuts.written(spoilt));
        } catch (const std::logic_error& fault) {
            return fault.what();
        }
        return "none";
    };
    EXPECT_EQ(faultOf(rung), "none");
    fit::Rung halo = rung;
    --std::ranges::find_if(halo.draft.steps, isLowerSlice)->firstRow;
    EXPECT_THAT(faultOf(halo), HasSubstr("differs at"));
    const rewrite::Step& last = rung.draft.steps.back();
    rung.offsets[last.outputs[0]] = rung.offsets[last.inputs[0]];
    EXPECT_THAT(faultOf(rung), HasSubstr("memory plan failed"));
}

}  // namespace
}  // namespace fitscope::test
