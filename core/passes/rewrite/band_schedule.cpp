#include "core/passes/rewrite/band_schedule.hpp"

#include <algorithm>
#include <cmath>

namespace fitscope::rewrite {
namespace {

// Both schedules work back from the results. For two 3x3 convolutions on 8 rows, in 2 bands:
//
//                 recomputed halos       kept rows
//   first Conv    0-4, then 3-7          0-4, then 5-7
//   second Conv   0-3, then 4-7          0-3, then 4-7
class BandScheduler {
public:
    BandScheduler(const Source& source, const Draft& region, const Banding& banding)
        : source_(source), region_(region), banding_(banding) {
        for (const PartId id : region.outputs) {
            if (!contains(region.inputs, id)) {
                results_.push_back(id);
            }
        }
    }

    [[nodiscard]] std::vector<Turn> recomputing() const {
        std::vector<Turn> turns;
        for (int band = 0; band < banding_.count; ++band) {
            ByPart<Range> shares(region_.parts.size());
            for (const PartId id : results_) {
                shares[id] = turned(id, {rowAt(id, edge(band)), rowAt(id, edge(band + 1))});
            }
            ByPart<Range> needs = shares;
            const auto first = std::ssize(turns);
            for (int at = countOf(region_.steps) - 1; at >= 0; --at) {
                const Step& step = region_.steps[at];
                const Range rows = needs[step.outputs[0]];
                if (rows.empty()) {
                    return {};
                }
                turns.push_back({band, at, rows, shares[step.outputs[0]]});
                const Range read = source_.rowRuleOf(step).value().reads(rows, step.border);
                for (const PartId id : step.inputs) {
                    needs[id] = hullOf(needs[id], overlapOf(read, {0, region_.parts[id].rows()}));
                }
            }
            std::reverse(turns.begin() + first, turns.end());
        }
        return turns;
    }

    [[nodiscard]] std::vector<Turn> keeping() const {
        // While the results are still at row 0, earlier operators are already under way.
        const ByPart<std::int64_t> atStart = progressAt(0);
        double lead = 0;
        for (const Step& step : region_.steps) {
            lead = std::max(lead, ratioOf(atStart[step.outputs[0]], region_.outputOf(step).rows()));
        }
        std::vector<Turn> turns;
        ByPart<std::int64_t> done(region_.parts.size());
        for (int band = 0; band < banding_.count; ++band) {
            const double reached = std::lerp(-lead * banding_.warmUp, 1.0, edge(band + 1));
            const ByPart<std::int64_t> wanted = progressAt(reached);
            for (int at = 0; at < countOf(region_.steps); ++at) {
                const PartId id = region_.steps[at].outputs[0];
                const Range fresh = {done[id], std::min(wanted[id], region_.parts[id].rows())};
                if (!fresh.empty()) {
                    const Range rows = turned(id, fresh);
                    turns.push_back({band, at, rows, contains(results_, id) ? rows : Range()});
                    done[id] = fresh.end;
                }
            }
        }
        return turns;
    }

private:
    // From 0 to 1.
    [[nodiscard]] double edge(int band) const {
        const double count = banding_.count;
        const double slope = (banding_.growth - 1) / (count - 1);
        const auto heightOf = [&](double bands) { return bands * (1 + (slope * (bands - 1) / 2)); };
        return heightOf(band) / heightOf(count);
    }

    [[nodiscard]] std::int64_t rowAt(PartId id, double share) const {
        return std::llround(share * static_cast<double>(region_.parts[id].rows()));
    }

    // Between rows counted from the top, and from where the first band lies.
    [[nodiscard]] Range turned(PartId id, Range rows) const {
        const std::int64_t height = region_.parts[id].rows();
        return banding_.upward ? Range{height - rows.end, height - rows.begin} : rows;
    }

    // How many rows of its input a step needs for so many of its output. It goes on below zero.
    [[nodiscard]] std::int64_t rowsNeeded(const Step& step, std::int64_t made) const {
        const RowRule& rule = source_.rowRuleOf(step).value();
        const std::int64_t real = made > 0 ? made : rule.scale;
        const Range read = rule.reads(turned(step.outputs[0], {0, real}), step.border);
        const std::int64_t needed =
            banding_.upward ? region_.inputOf(step).rows() - read.begin : read.end;
        return needed + floorDivide((made - real) * rule.window.stride, rule.scale);
    }

    // The rows of each part that must be done when the results have come this far.
    [[nodiscard]] ByPart<std::int64_t> progressAt(double share) const {
        constexpr std::int64_t kUnwanted = -(1 << 30);
        ByPart<std::int64_t> wanted(region_.parts.size(), kUnwanted);
        for (const PartId id : results_) {
            wanted[id] = rowAt(id, share);
        }
        for (int at = countOf(region_.steps) - 1; at >= 0; --at) {
            const Step& step = region_.steps[at];
            const RowRule& rule = source_.rowRuleOf(step).value();
            std::int64_t& made = wanted[step.outputs[0]];
            // An upscaler that needs no halo may as well finish the rows that it has begun.
            if (rule.upscaled && rule.reads({0, rule.scale}, {}).size() == 1) {
                made = ceilDivide(made, rule.scale) * rule.scale;
            }
            made = std::min(made, region_.outputOf(step).rows());
            const std::int64_t needed = rowsNeeded(step, made);
            for (const PartId id : step.inputs) {
                wanted[id] = std::max(wanted[id], needed);
            }
        }
        return wanted;
    }

    const Source& source_;
    const Draft& region_;
    Banding banding_;
    std::vector<PartId> results_;
};

}  // namespace

std::vector<Turn> scheduleBands(const Source& source, const Draft& region, const Banding& banding) {
    for (const Step& step : region.steps) {
        // A broadcast input must be whole before the first band.
        if (region.outputOf(step).rows() < 2 || std::ranges::any_of(step.inputs, [&](PartId id) {
                return isBroadcast(source, region, step, id) && !contains(region.inputs, id);
            })) {
            return {};
        }
    }
    const BandScheduler scheduler(source, region, banding);
    return banding.keepsRows ? scheduler.keeping() : scheduler.recomputing();
}

}  // namespace fitscope::rewrite
