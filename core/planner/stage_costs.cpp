#include "core/planner/stage_costs.hpp"

#include <set>

namespace fitscope {
namespace {

// The whole length, its halves, thirds, quarters, sixths and so on, and 1 to 4. Falling.
std::vector<std::int64_t> sizeLadder(std::int64_t length) {
    std::set<std::int64_t, std::greater<>> sizes = {length};
    for (std::int64_t size = 1; size <= std::min<std::int64_t>(length, 4); ++size) {
        sizes.insert(size);
    }
    for (std::int64_t parts = 1; parts <= length; parts *= 2) {
        sizes.insert({ceilDivide(length, 2 * parts), ceilDivide(length, 3 * parts)});
    }
    return {sizes.begin(), sizes.end()};
}

bool costsLess(const Choice& a, const Choice& b) {
    return a.traffic < b.traffic || (a.traffic == b.traffic && a.cost < b.cost);
}

// The front begins at `begin` and runs to the end of `choices`.
void addToFront(std::vector<Choice>& choices, std::ptrdiff_t begin, const Choice& choice) {
    const auto front = choices.begin() + begin;
    auto from = std::ranges::upper_bound(front, choices.end(), choice.fast, {}, &Choice::fast);
    if (from != front && !costsLess(choice, *(from - 1))) {
        return;
    }
    if (from != front && (from - 1)->fast == choice.fast) {
        --from;
    }
    const auto to = std::find_if(from, choices.end(),
                                 [&](const Choice& other) { return costsLess(other, choice); });
    if (from == to) {
        choices.insert(from, choice);
    } else {
        *from = choice;
        choices.erase(from + 1, to);
    }
}

}  // namespace

std::vector<Tiling> tilingsFor(const GridSize& grid, bool tileable) {
    constexpr std::int64_t kMostStepsPerRow = 32;
    std::vector<Tiling> heights;
    for (const TileMode mode : {TileMode::Halo, TileMode::Rolling}) {
        for (const std::int64_t height : sizeLadder(grid[kRows])) {
            if (mode == TileMode::Halo || height < grid[kRows]) {
                heights.push_back({mode, height});
            }
        }
    }
    for (std::int64_t steps = 2; tileable && steps <= kMostStepsPerRow; steps *= 2) {
        heights.push_back({TileMode::Rolling, 1, steps});
    }
    const std::vector<std::int64_t> widths = sizeLadder(grid[kColumns]);
    std::vector<Tiling> tilings;
    for (Tiling tiling : heights) {
        for (const std::int64_t width : widths) {
            tiling.width = width;
            tilings.push_back(tiling);
        }
    }
    return tilings;
}

StageCosts::StageCosts(const PlanningGraph& graph, OpId last, const PlanOptions& options)
    : graph_(graph),
      options_(options),
      wiring_(graph, last),
      tilings_(tilingsFor(graph.facts(last).loopGrid, isTileable(graph.op(last).reach))) {
    const GridSize grid = graph.facts(last).loopGrid;
    const std::vector<std::int64_t> widths = sizeLadder(grid[kColumns]);
    for (const std::int64_t width : widths) {
        axes_.push_back(haloAxis(kColumns, grid[kColumns], width));
    }
    for (int index = 0; index < countOf(tilings_); ++index) {
        const int column = index % countOf(widths);
        if (column == 0) {
            axes_.push_back(rowAxis(tilings_[index], grid[kRows]));
        }
        trials_.push_back({index, axes_.back().get(), axes_[column].get()});
        trials_.back().inner.reserve(kUsualStageLength);
    }
}

void StageCosts::grow() {
    const Joining& joining = wiring_.grow();
    for (const std::unique_ptr<StageAxis>& axis : axes_) {
        axis->add(joining);
    }
    macs_ += static_cast<double>(graph_.op(wiring_.ops().first).macs);
    for (Trial& trial : trials_) {
        addTo(trial, joining.slot);
    }
    if (std::erase_if(trials_, [&](const Trial& trial) { return !allowed(trial); }) > 0) {
        dropIdleAxes();
    }
    borderMeasured_ = false;
}

void StageCosts::addTo(Trial& trial, int loopSlot) const {
    const OpRange ops = wiring_.ops();
    const PlanningGraph::OperatorFacts& op = graph_.facts(ops.first);
    const Span& down = trial.rows->span(loopSlot);
    const Span& across = trial.columns->span(loopSlot);
    const double computed = static_cast<double>(down.total) * static_cast<double>(across.total);
    const double extraMacs =
        (computed - static_cast<double>(op.loopGrid[kRows] * op.loopGrid[kColumns])) *
        static_cast<double>(op.macsPerPixel);
    trial.extraMacs += extraMacs;
    trial.work += extraMacs + (static_cast<double>(down.calls * across.calls) *
                               (static_cast<double>(op.weightBytes) + kCallCost));
    trial.lasting += op.accumulatorBytes;
    trial.inner.push_back(0);
    for (const int index : wiring_.newlyInner()) {
        const Operand& operand = wiring_.operands()[index];
        const TileBuffer buffer =
            tileBufferOf(graph_.tensor(operand.tensor), operand, *trial.rows, *trial.columns);
        if (buffer.carried) {
            trial.lasting += buffer.bytes;
            continue;
        }
        for (const OpId at : operand.life) {
            trial.inner[ops.last - at] += buffer.bytes;
        }
    }
}

bool StageCosts::allowed(const Trial& trial) const {
    if (graph_.op(wiring_.ops().first).reach == Reach::Source) {
        // A stream passes once, in order and at full width.
        const Tiling& tiling = tilings_[trial.tiling];
        const GridSize grid = graph_.facts(wiring_.ops().last).loopGrid;
        if (tiling.width < grid[kColumns] ||
            (tiling.mode == TileMode::Halo && tiling.height < grid[kRows])) {
            return false;
        }
    }
    return 100 * trial.extraMacs <= options_.maxRecomputePercent * macs_;
}

void StageCosts::dropIdleAxes() {
    std::erase_if(axes_, [&](const std::unique_ptr<StageAxis>& axis) {
        return std::ranges::none_of(trials_, [&](const Trial& trial) {
            return trial.rows == axis.get() || trial.columns == axis.get();
        });
    });
}

void StageCosts::measureBorder() {
    const OpRange ops = wiring_.ops();
    std::vector<int> bounds = {0, ops.size()};
    for (const int index : wiring_.crossing()) {
        const OpRange life = wiring_.operands()[index].life;
        bounds.insert(bounds.end(), {ops.last - life.last, ops.last - life.first + 1});
    }
    std::ranges::sort(bounds);
    bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
    segmentCount_ = countOf(bounds) - 1;
    segmentsOf_.clear();
    const auto segmentAt = [&](int position) {
        return std::ranges::lower_bound(bounds, position) - bounds.begin();
    };
    for (const int index : wiring_.crossing()) {
        const OpRange life = wiring_.operands()[index].life;
        segmentsOf_.push_back(
            {segmentAt(ops.last - life.last), segmentAt(ops.last - life.first + 1)});
    }
    innerPeaks_.clear();
    borders_.clear();
    for (const Trial& trial : trials_) {
        for (int segment = 0; segment < segmentCount_; ++segment) {
            innerPeaks_.push_back(*std::max_element(trial.inner.begin() + bounds[segment],
                                                    trial.inner.begin() + bounds[segment + 1]));
        }
        for (const int index : wiring_.crossing()) {
            const Operand& operand = wiring_.operands()[index];
            const PlanningGraph::TensorFacts& tensor = graph_.tensor(operand.tensor);
            const TileBuffer buffer = tileBufferOf(tensor, operand, *trial.rows, *trial.columns);
            borders_.push_back({buffer.carried ? buffer.bytes : 0,
                                buffer.carried ? 0 : buffer.bytes,
                                static_cast<double>(buffer.trafficPixels) *
                                    static_cast<double>(tensor.pixelBytes)});
        }
    }
    borderMeasured_ = true;
}

void StageCosts::appendChoices(const std::vector<bool>& pooled, std::vector<Choice>& choices) {
    if (!borderMeasured_) {
        measureBorder();
    }
    std::vector<int> inPool;
    for (int index = 0; index < countOf(pooled); ++index) {
        if (pooled[index]) {
            inPool.push_back(index);
        }
    }
    const auto begin = static_cast<std::ptrdiff_t>(choices.size());
    std::vector<Bytes> changes(segmentCount_ + 1);
    for (std::size_t at = 0; at < trials_.size(); ++at) {
        const Trial& trial = trials_[at];
        Bytes lasting = trial.lasting;
        double traffic = 0;
        for (const int index : inPool) {
            const Border& border = borders_[(at * pooled.size()) + index];
            lasting += border.lasting;
            traffic += border.traffic;
            changes[segmentsOf_[index].begin] += border.passing;
            changes[segmentsOf_[index].end] -= border.passing;
        }
        Bytes passing = 0;
        Bytes peak = 0;
        for (int segment = 0; segment < segmentCount_; ++segment) {
            passing += std::exchange(changes[segment], 0);
            peak = std::max(peak, passing + innerPeaks_[(at * segmentCount_) + segment]);
        }
        changes.back() = 0;
        addToFront(choices, begin,
                   {lasting + peak, options_.objective == Objective::Traffic ? traffic : 0,
                    trial.work + (kSlowByteCost * traffic), trial.tiling});
    }
}

}  // namespace fitscope
