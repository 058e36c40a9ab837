#pragma once

#include <map>

#include "core/fit/costs.hpp"
#include "core/fit/footprint.hpp"
#include "core/passes/rewrite/bands.hpp"

// Finds the regions of a draft to cut up, and how, so that no more than a limit is ever alive.
namespace fitscope::fit {

// How to cut up some steps.
struct Recipe {
    OpRange steps;
    bool byChannels = false;
    rewrite::Banding banding = {};  // Its count serves groups of channels too.
};

// A draft's memory, as a runtime counts it.
struct Weighed {
    Footprint footprint;
    Bytes kept = 0;
    bool barred = false;
};

[[nodiscard]] Weighed weigh(const rewrite::Source& source, const Costs& costs,
                            const rewrite::Draft& draft, bool shares);

// The regions that are cut up. All other steps stay as they are.
struct Cover {
    std::vector<Recipe> recipes;
    Bytes peak = 0;
    Bytes extraKept = 0;
    std::int64_t extraMacs = 0;
};

struct Goal {
    Bytes limit = 0;      // On live bytes.
    double macPrice = 0;  // In bytes.
    double mostCost = 0;  // Of extra records and MACs together.
    std::int64_t mostMacs = 0;

    [[nodiscard]] double costOf(Bytes kept, std::int64_t macs) const {
        return static_cast<double>(kept) + (macPrice * static_cast<double>(macs));
    }
};

class CoverSearch {
public:
    CoverSearch(const rewrite::Source& source, const Costs& costs, rewrite::Draft draft,
                bool shares);

    // With nothing cut up.
    [[nodiscard]] Cover plain() const { return {.peak = std::ranges::max(live_)}; }
    [[nodiscard]] Bytes plainKept() const { return kept_; }
    // By dynamic programming over the steps. What it learns of a region serves later goals too.
    [[nodiscard]] std::optional<Cover> cheapest(const Goal& goal, packing::Work& work);
    // Each step of a region has the recipe's index. Empty if a recipe cannot be followed.
    [[nodiscard]] std::optional<rewrite::Draft> build(const std::vector<Recipe>& recipes) const;
    [[nodiscard]] const rewrite::Draft& draft() const { return draft_; }

private:
    // One way to cut a region, with the results for ever more pieces.
    struct Style {
        Recipe recipe;
        std::vector<Cover> tried = {};
        bool exhausted = false;
    };

    struct Region {
        rewrite::Excerpt excerpt;
        Bytes passing = 0;  // Alive throughout, and not used by it.
        Bytes kept = 0;
        std::int64_t macs = 0;
        std::vector<Style> styles = {};
    };

    [[nodiscard]] bool isCut(int step, Bytes limit) const;
    [[nodiscard]] std::optional<rewrite::Draft> cutUp(const rewrite::Draft& region,
                                                      const Recipe& recipe) const;
    Region& regionOf(OpRange steps);
    void tryMorePieces(const Region& region, Style& style, packing::Work& work) const;
    [[nodiscard]] std::optional<Cover> fewestPieces(const Region& region, Style& style,
                                                    const Goal& goal, packing::Work& work) const;
    // `best` is the cheapest cover through the region's last step that is known so far.
    void improve(std::optional<Cover>& best, const Cover& before, OpRange steps, const Goal& goal,
                 packing::Work& work);

    const rewrite::Source& source_;
    const Costs& costs_;
    rewrite::Draft draft_;
    bool shares_;
    rewrite::ByPart<OpRange> lives_;
    std::vector<Bytes> live_;
    std::vector<Bytes> waists_;  // Alive in front of each step, and behind the last.
    Bytes kept_ = 0;
    std::map<std::pair<int, int>, Region> regions_;
};

}  // namespace fitscope::fit
