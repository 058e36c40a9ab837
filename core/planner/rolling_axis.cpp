#include <numeric>

#include "core/planner/stage_axes.hpp"

namespace fitscope {
namespace {

// The lead makes up for any rate, so one with large terms may be rounded to keep products small.
Fraction product(Fraction a, Fraction b) {
    constexpr std::int64_t kLargestTerm = 1 << 21;
    Fraction exact{a.numerator * b.numerator, a.denominator * b.denominator};
    const std::int64_t common = std::gcd(exact.numerator, exact.denominator);
    exact = {exact.numerator / common, exact.denominator / common};
    const std::int64_t excess =
        ceilDivide(std::max(exact.numerator, exact.denominator), kLargestTerm);
    return {ceilDivide(exact.numerator, excess),
            std::max<std::int64_t>(exact.denominator / excess, 1)};
}

// floorDivide through doubles: the planner's hottest operation, and exact below 2^52.
std::int64_t quickFloor(std::int64_t above, std::int64_t below) {
    if (below == 1) {
        return above;
    }
    const double quotient = static_cast<double>(above) / static_cast<double>(below);
    const auto whole = static_cast<std::int64_t>(quotient);
    return whole - (quotient < static_cast<double>(whole) ? 1 : 0);
}

class RollingAxis final : public StageAxis {
public:
    RollingAxis(std::int64_t length, Fraction height) : pace_(product(height, {1, length})) {
        slots_.reserve(kUsualStageLength);
    }

    void add(const Joining& op) override {
        spans().resize(op.slotCount);
        slots_.resize(op.slotCount);
        if (slots_[op.slot].readers.empty()) {
            slots_[op.slot].rate = product(pace_, {op.grid[kRows], 1});
            schedule(op.slot, op.grid[kRows]);
        }
        for (const Joining::Read& read : op.reads) {
            const InputWindow& window = (*read.windows)[kRows];
            const Fraction rate = product(slots_[op.slot].rate, window.rate());
            Slot& slot = slots_[read.slot];
            if (slot.readers.empty() ||
                rate.numerator * slot.rate.denominator > slot.rate.numerator * rate.denominator) {
                slot.rate = rate;
            }
            slot.readers.push_back({&window, op.slot});
            schedule(read.slot, read.grid[kRows]);
        }
    }

    [[nodiscard]] std::vector<std::int64_t> steps() const override {
        std::vector<std::int64_t> all;
        for (const Slot& slot : slots_) {
            all.insert(all.end(), slot.due.begin(), slot.due.end());
        }
        std::ranges::sort(all);
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return all;
    }

    [[nodiscard]] Range made(int slot, std::int64_t step) const override {
        const std::vector<std::int64_t>& due = slots_[slot].due;
        const auto rows = std::ranges::equal_range(due, step);
        return {rows.begin() - due.begin(), rows.end() - due.begin()};
    }

    [[nodiscard]] Range owned(int slot, std::int64_t step) const override {
        return made(slot, step);
    }

    [[nodiscard]] std::optional<Pace> pace(int slot) const override {
        return Pace{slots_[slot].rate, slots_[slot].lead};
    }

private:
    struct Reader {
        const InputWindow* window;
        int slot;
    };
    struct Slot {
        Fraction rate;
        std::int64_t lead = 0;
        std::vector<Reader> readers;
        std::vector<std::int64_t> due;  // The step that makes each row.
    };

    // Calls `visit` with each step of each reader, and the rows that it reads then.
    template <typename Visit>
    void forEachRead(const Slot& slot, const Visit& visit) const {
        for (const Reader& reader : slot.readers) {
            const std::vector<std::int64_t>& due = slots_[reader.slot].due;
            const auto rows = static_cast<std::int64_t>(due.size());
            for (std::int64_t begin = 0, end = 1; begin < rows; begin = end++) {
                while (end < rows && due[end] == due[begin]) {
                    ++end;
                }
                visit(due[begin], reader.window->over({begin, end}));
            }
        }
    }

    void schedule(int index, std::int64_t rows) {
        Slot& slot = slots_[index];
        const std::int64_t above = slot.rate.numerator;
        const std::int64_t below = slot.rate.denominator;
        std::int64_t lead = slot.readers.empty() ? 0 : -kUnlimited;
        forEachRead(slot, [&](std::int64_t step, Range read) {
            lead = std::max(lead, read.end - quickFloor(step * above, below));
        });
        slot.lead = lead;
        Span span{0, rows, 0};
        slot.due.resize(rows);
        for (std::int64_t row = 0; row < rows;) {
            const std::int64_t step = -quickFloor((lead - 1 - row) * below, above);
            const std::int64_t end =
                std::clamp(quickFloor(step * above, below) + lead, row + 1, rows);
            std::fill(slot.due.begin() + row, slot.due.begin() + end, step);
            span.extent = std::max(span.extent, end - row);
            ++span.calls;
            row = end;
        }
        forEachRead(slot, [&](std::int64_t step, Range read) {
            span.extent = std::max(
                span.extent, std::min(quickFloor(step * above, below) + lead, rows) - read.begin);
            span.carried = span.carried || slot.due[read.begin] < step;
        });
        spans()[index] = span;
    }

    Fraction pace_;  // The share of a tensor's rows that a step makes.
    std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<StageAxis> rollingAxis(std::int64_t length, Fraction height) {
    return std::make_unique<RollingAxis>(length, height);
}

}  // namespace fitscope
