#include "core/passes/rewrite/bands.hpp"

#include <algorithm>
#include <ranges>

namespace fitscope::rewrite {
namespace {

// Rows of one of the region's parts that a band has made.
struct Strip {
    PartId part;
    std::int64_t firstRow = 0;  // Where the part begins.
    Range rows;                 // Those of it that are right, and still wanted.
};

struct Reading {
    int band = 0;
    Range rows;
};

class BandBuilder {
public:
    BandBuilder(const Source& source, const Draft& region, const Banding& banding, bool views)
        : source_(source),
          network_(source.network()),
          region_(region),
          banding_(banding),
          slicesAreViews_(views),
          draft_{.parts = region.parts, .inputs = region.inputs, .outputs = region.outputs},
          strips_(region.parts.size()),
          readings_(region.parts.size()),
          delivered_(region.parts.size()) {}

    std::optional<Draft> build(const std::vector<Turn>& turns) {
        for (const Turn& turn : std::views::reverse(turns)) {
            const Range rows = realRows(turn);
            if (rows.empty()) {  // The band lies wholly in the padding.
                return std::nullopt;
            }
            for (const PartId id : region_.steps[turn.step].inputs) {
                readings_[id].push_back({turn.band, rows});
            }
        }
        draft_.steps.reserve(3 * turns.size());
        for (const Turn& turn : turns) {
            take(turn);
        }
        if (turns.empty() || !joinResults()) {
            return std::nullopt;
        }
        draft_.steps.insert(draft_.steps.begin(), std::make_move_iterator(views_.begin()),
                            std::make_move_iterator(views_.end()));
        return std::move(draft_);
    }

private:
    [[nodiscard]] Range realRows(const Turn& turn) const {
        const Step& step = region_.steps[turn.step];
        const Range read = source_.rowRuleOf(step).value().reads(turn.rows, step.border);
        const bool sameRows = source_.operatorOf(step).reach == Reach::PerPixel;
        return sameRows ? read : overlapOf(read, {0, region_.inputOf(step).rows()});
    }

    PartId addRows(PartId like, std::int64_t rows) {
        const Part& part = draft_.parts[like];
        return draft_.parts.add(partOf(network_, part.tensor, {rows, part.grid[kColumns]}));
    }

    [[nodiscard]] Step helper(Action action, std::vector<PartId> inputs, PartId output) const {
        return {.action = action,
                .op = op_,
                .inputs = std::move(inputs),
                .outputs = {output},
                .piece = band_};
    }

    PartId slice(const Strip& strip, Range rows, std::vector<Step>& steps, bool copies = false) {
        if (rows.size() == draft_.parts[strip.part].rows()) {
            return strip.part;
        }
        steps.push_back(helper(Action::Slice, {strip.part}, addRows(strip.part, rows.size())));
        steps.back().firstRow = rows.begin - strip.firstRow;
        steps.back().copies = copies;
        return steps.back().outputs[0];
    }

    PartId rowsOfInput(PartId id, Range rows) {
        const Part& whole = region_.parts[id];
        if (!slicesAreViews_ || !source_.rowsAreRuns(whole) ||
            (whole.bytes / whole.rows() * rows.begin) % kBufferAlignment != 0) {
            return slice({id}, rows, draft_.steps);
        }
        if (const auto known = std::ranges::find(strips_[id], rows, &Strip::rows);
            known != strips_[id].end()) {
            return known->part;
        }
        strips_[id].push_back({slice({id}, rows, views_), rows.begin, rows});
        return strips_[id].back().part;
    }

    PartId rowsMadeHere(PartId id, Range rows) {
        std::vector<PartId> pieces;
        for (const Strip& strip : strips_[id]) {
            if (const Range common = overlapOf(strip.rows, rows); !common.empty()) {
                pieces.push_back(slice(strip, common, draft_.steps));
            }
        }
        if (pieces.size() == 1) {
            return pieces.front();
        }
        const PartId joined = addRows(id, rows.size());
        appendJoin(network_, draft_, helper(Action::JoinRows, std::move(pieces), joined));
        return joined;
    }

    // Copies out the rows that later bands read, so that the rest can die with its last reader.
    void carryOver(PartId id) {
        const std::vector<Reading>& later = readings_[id];
        if (!banding_.keepsRows || later.empty() || later.back().band == band_ ||
            contains(region_.outputs, id)) {
            return;
        }
        Range wanted;
        for (const Reading& reading : later) {
            wanted = hullOf(wanted, reading.rows);
        }
        std::erase_if(strips_[id],
                      [&](const Strip& strip) { return overlapOf(strip.rows, wanted).empty(); });
        for (Strip& strip : strips_[id]) {
            const Range kept = overlapOf(strip.rows, wanted);
            strip = {slice(strip, kept, draft_.steps, true), kept.begin, kept};
        }
    }

    std::vector<PartId> gatherInputs(const Step& step, Range rows) {
        std::vector<PartId> given;
        for (const PartId id : step.inputs) {
            readings_[id].pop_back();
            if (isBroadcast(source_, region_, step, id)) {
                given.push_back(id);
            } else if (contains(region_.inputs, id)) {
                given.push_back(rowsOfInput(id, rows));
            } else {
                given.push_back(rowsMadeHere(id, rows));
                carryOver(id);
            }
        }
        return given;
    }

    // TFLite's operators know only SAME and VALID, so any other border takes a PAD in front.
    // ESP-NN mishandles leading padding in one direction alone, so that is never made SAME.
    void padInFront(Step& band, const Step& whole) {
        const Operator& op = source_.operatorOf(whole);
        const Part input = draft_.inputOf(band);
        const Border& border = band.border;
        if (network_.format != Format::TfLite || op.role == Role::Pad || border == Border() ||
            (border == sameBorder(network_, op, input.grid) &&
             border.before == whole.border.before)) {
            return;
        }
        GridSize padded = input.grid;
        for (const int axis : {kRows, kColumns}) {
            padded[axis] += border.before[axis] + border.after[axis];
        }
        draft_.steps.push_back(helper(Action::Pad, band.inputs,
                                      draft_.parts.add(partOf(network_, input.tensor, padded))));
        draft_.steps.back().border = std::exchange(band.border, {});
        band.inputs = draft_.steps.back().outputs;
    }

    void take(const Turn& turn) {
        const Step& whole = region_.steps[turn.step];
        const RowRule& rule = source_.rowRuleOf(whole).value();
        const PartId result = whole.outputs[0];
        band_ = turn.band;
        op_ = whole.op;
        const Range reach = rule.reads(turn.rows, whole.border);
        const Range real = realRows(turn);
        const Range made =
            rule.upscaled ? Range{real.begin * rule.scale, real.end * rule.scale} : turn.rows;
        const Strip strip = {addRows(result, made.size()), made.begin, turn.rows};
        Step band = helper(Action::Redo, gatherInputs(whole, real), strip.part);
        band.reads = real;
        band.makes = turn.rows;
        band.border = whole.border;
        band.border.before[kRows] = real.begin - reach.begin;
        band.border.after[kRows] = reach.end - real.end;
        padInFront(band, whole);
        draft_.steps.push_back(std::move(band));

        std::vector<Strip>& strips = strips_[result];
        if (!banding_.keepsRows) {
            strips.clear();
        }
        strips.insert(banding_.upward ? strips.begin() : strips.end(), strip);
        if (!turn.delivered.empty()) {
            std::vector<PartId>& pieces = delivered_[result];
            pieces.insert(banding_.upward ? pieces.begin() : pieces.end(),
                          slice(strip, turn.delivered, draft_.steps));
        }
    }

    bool joinResults() {
        band_ = kNone;
        for (const Step& step : region_.steps) {
            const PartId id = step.outputs[0];
            if (!contains(region_.outputs, id)) {
                continue;
            }
            if (delivered_[id].size() < 2) {
                return false;
            }
            op_ = step.op;
            appendJoin(network_, draft_, helper(Action::JoinRows, delivered_[id], id));
        }
        return true;
    }

    const Source& source_;
    const Network& network_;
    const Draft& region_;
    Banding banding_;
    bool slicesAreViews_;
    Draft draft_;
    std::vector<Step> views_;
    ByPart<std::vector<Strip>> strips_;      // From the top down.
    ByPart<std::vector<Reading>> readings_;  // Those still to come, the next one last.
    ByPart<std::vector<PartId>> delivered_;
    int band_ = 0;
    OpId op_;
};

}  // namespace

std::optional<Draft> inBands(const Source& source, const Draft& region, const Banding& banding,
                             bool slicesAreViews) {
    return BandBuilder(source, region, banding, slicesAreViews)
        .build(scheduleBands(source, region, banding));
}

}  // namespace fitscope::rewrite
