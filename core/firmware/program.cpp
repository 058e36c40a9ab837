#include "core/firmware/program.hpp"

#include <algorithm>

#include "core/plan/stream.hpp"
#include "core/planner/stage_wiring.hpp"

namespace fitscope::firmware {
namespace {

// Both tables of schedules.
class Schedules {
public:
    std::int32_t single(Range range) {
        const Range kept = range.empty() ? Range{0, 0} : range;
        return schedules_.addOne(
            {FS_NONE, narrow(kept.size()), 0, 1, narrow(kept.begin), narrow(kept.end)});
    }

    // What a slot makes at each step, or the part of that which it stores.
    std::int32_t of(const StageAxis& axis, int slot, bool owned, Range steps, std::int64_t length) {
        const auto rangeAt = [&](std::int64_t step) {
            return owned ? axis.owned(slot, step) : axis.made(slot, step);
        };
        if (steps.size() == 1) {
            return single(rangeAt(steps.begin));
        }
        const std::optional<Pace> pace = axis.pace(slot);
        if (pace && (steps.size() + 1) * pace->rate.numerator < kGiB) {
            const auto [rate, period] = pace->rate;
            const std::int64_t before = floorDivide((steps.begin - 1) * rate, period);
            return schedules_.addOne({FS_NONE, narrow(rate),
                                      narrow(((steps.begin - 1) * rate) - (before * period)),
                                      narrow(period), narrow(pace->lead + before), narrow(length)});
        }
        if (length > std::numeric_limits<std::uint16_t>::max()) {
            reject(
                "this plan tiles an axis of over 65,535, which the runtime's tables cannot hold");
        }
        std::vector<std::uint16_t> ends;
        for (std::int64_t step = steps.begin; step < steps.end; ++step) {
            const Range range = rangeAt(step).empty() ? Range{0, 0} : rangeAt(step);
            ends.insert(ends.end(), {static_cast<std::uint16_t>(range.begin),
                                     static_cast<std::uint16_t>(range.end)});
        }
        return schedules_.addOne({.table = ranges_.add(ends)});
    }

    void moveInto(Program& program) const {
        program.schedules = schedules_.all();
        program.ranges = ranges_.all();
    }

private:
    Entries<fs_schedule> schedules_;
    Entries<std::uint16_t> ranges_;
};

// The schedules of a task.
struct Region {
    std::int32_t rows = 0;
    std::int32_t columns = 0;
};

// It follows the planner's own loop nest. The checker replays what it writes.
class ProgramWriter {
public:
    ProgramWriter(Program& program, const Network& network, const Plan& plan, bool streams)
        : program_(program),
          network_(network),
          plan_(plan),
          graph_(network),
          sourceOperators_(streams ? 1 : 0),
          homes_(network.tensors.size()),
          ownBuffers_(plan.stages.size()) {
        for (const Buffer& buffer : plan.buffers) {
            if (buffer.kind == BufferKind::Whole) {
                homes_[buffer.tensor] = &buffer;
            } else {
                ownBuffers_[plan.stageOf(buffer.life.first)].push_back(&buffer);
            }
        }
    }

    void write() {
        for (int index = 0; index < countOf(plan_.stages); ++index) {
            const Stage& stage = plan_.stages[index];
            tiles_.clear();
            sums_.clear();
            for (const Buffer* buffer : ownBuffers_[index]) {
                (buffer->kind == BufferKind::Tile ? tiles_ : sums_)[buffer->tensor] =
                    operandIn(*buffer, buffer->tensor);
            }
            fs_stage& entry =
                program_.stages.emplace_back(fs_stage{countOf(program_.tasks), 0, 0, 1, 1});
            if (stage.tile || !tiles_.empty()) {
                writeTiled(stage, entry);
            } else {
                writeWhole(stage);
            }
            entry.tasks = countOf(program_.tasks) - entry.first_task;
        }
        for (const std::vector<End>* ends : {&program_.code->inputs, &program_.code->outputs}) {
            for (const End& end : *ends) {
                placeEnd(end, ends == &program_.code->inputs);
            }
        }
        schedules_.moveInto(program_);
        program_.operands = operands_.all();
    }

private:
    [[nodiscard]] fs_operand operandIn(const Buffer& buffer, TensorId id) const {
        const Tensor& tensor = network_.tensors[id];
        const GridSize grid = buffer.kind == BufferKind::Tile ? buffer.tile : tensor.grid();
        return {buffer.pool == Memory::Fast ? FS_FAST : FS_SLOW,
                narrow(buffer.offset),
                narrow(std::max<std::int64_t>(grid[kRows], 1)),
                narrow(grid[kColumns] * tensor.pixelBytes()),
                narrow(tensor.pixelBytes()),
                FS_NONE};
    }

    [[nodiscard]] fs_operand homeOf(TensorId id) const {
        return operandIn(*homes_[network_.rootOf(id)], id);
    }

    std::int32_t addOperand(const Use& use) {
        fs_operand operand = use.constant;
        if (use.tensor != TensorId::None) {
            const auto& own = use.sums ? sums_ : tiles_;
            operand = own.contains(use.tensor) ? own.at(use.tensor) : homeOf(use.tensor);
            // A single column serves every column of the result.
            if (network_.tensors[use.tensor].extent(kColumns) == 1) {
                operand.pixel_bytes = 0;
            }
        }
        operand.offset += use.offset;
        return operands_.addOne(operand);
    }

    void addTask(fs_task task, const TaskMeaning& meaning) {
        task.op = graph_.shownAs(meaning.op);
        program_.tasks.push_back(task);
        program_.meanings.push_back(meaning);
    }

    // Only the first call tells the planner anything.
    void addCalls(std::span<const KernelCall> calls, const Region& region, TaskMeaning meaning) {
        for (const KernelCall& call : calls) {
            addTask(
                {FS_RUN,
                 0,
                 call.kernel,
                 region.rows,
                 region.columns,
                 {addOperand(call.out), addOperand(call.a), addOperand(call.b.value_or(call.a))}},
                meaning);
            meaning = {.op = meaning.op};
        }
    }

    Region wholeRegion(const GridSize& grid) {
        return {schedules_.single({0, grid[kRows]}), schedules_.single({0, grid[kColumns]})};
    }

    [[nodiscard]] const OperatorCode& codeOf(OpId index) const {
        return program_.code->operators.at(index - sourceOperators_);
    }

    void addRun(OpId index, const Region& region) {
        const Operator& op = network_.operators[index];
        if (op.reach == Reach::Source) {
            addTask({FS_READ_ROWS,
                     0,
                     FS_NONE,
                     region.rows,
                     region.columns,
                     {addOperand({op.outputs[0]}), FS_NONE, FS_NONE}},
                    {Action::Run, index});
        } else if (op.reach != Reach::Reduce) {
            addCalls(codeOf(index).calls, region, {Action::Run, index});
        } else if (sums_.contains(op.outputs[0])) {
            addCalls({&codeOf(index).gather.value(), 1}, region, {Action::Run, index});
        } else {
            addCalls(codeOf(index).calls, wholeRegion({1, 1}),
                     {.action = Action::Run, .op = index, .reducesAtOnce = true});
        }
    }

    void addFinish(OpId index) {
        std::vector<KernelCall> calls = codeOf(index).calls;
        calls.front() = codeOf(index).conclude.value();
        addCalls(calls, wholeRegion({1, 1}), {Action::Finish, index});
    }

    void writeWhole(const Stage& stage) {
        const bool accumulates = !sums_.empty();
        for (const OpId index : stage.ops) {
            addRun(index, wholeRegion(graph_.facts(index).loopGrid));
            if (accumulates && network_.operators[index].reach == Reach::Reduce) {
                addFinish(index);
            }
        }
    }

    Region regionOf(const TiledStage& tiled, int slot, bool owned, const GridSize& grid) {
        if (slot == kNone) {
            return wholeRegion(grid);
        }
        return {schedules_.of(*tiled.rows, slot, owned, steps_, grid[kRows]),
                schedules_.of(*tiled.columns, slot, owned, strips_, grid[kColumns])};
    }

    void addCopies(const TiledStage& tiled, OpId index, bool stores) {
        for (const Operand& operand : tiled.wiring.operands()) {
            if (operand.life.first != index || operand.made != stores || !operand.crosses ||
                homeOf(operand.tensor).pool != FS_SLOW) {
                continue;
            }
            const Region region =
                regionOf(tiled, operand.slot, stores, graph_.tensor(operand.tensor).grid);
            addTask({stores ? FS_STORE : FS_LOAD,
                     0,
                     FS_NONE,
                     region.rows,
                     region.columns,
                     {operands_.addOne(tiles_.at(operand.tensor)),
                      operands_.addOne(homeOf(operand.tensor)), FS_NONE}},
                    {stores ? Action::Store : Action::Load, index, operand.tensor});
        }
    }

    void writeTiled(const Stage& stage, fs_stage& entry) {
        const TiledStage tiled(graph_, stage.ops, tilingOf(graph_, stage));
        const std::vector<std::int64_t> steps = tiled.rows->steps();
        steps_ = {steps.front(), steps.back() + 1};
        strips_ = {0, std::ssize(tiled.columns->steps())};
        entry.steps = narrow(steps_.size());
        entry.strips = narrow(strips_.size());
        for (const Operand& operand : tiled.wiring.operands()) {
            if (tiles_.contains(operand.tensor) && operand.slot != kNone) {
                tiles_[operand.tensor].columns =
                    schedules_.of(*tiled.columns, operand.slot, false, strips_,
                                  graph_.tensor(operand.tensor).grid[kColumns]);
            }
        }
        const auto reduces = [&](OpId index) {
            return network_.operators[index].reach == Reach::Reduce;
        };
        for (const OpId index : stage.ops) {
            addCopies(tiled, index, false);
            addRun(index, regionOf(tiled, tiled.wiring.loopSlot(index), false,
                                   graph_.facts(index).loopGrid));
            if (!reduces(index)) {
                addCopies(tiled, index, true);
            }
        }
        const int repeated = countOf(program_.tasks);
        for (const OpId index : stage.ops) {
            if (reduces(index)) {
                addFinish(index);
                addCopies(tiled, index, true);
            }
        }
        entry.final_tasks = countOf(program_.tasks) - repeated;
    }

    void placeEnd(const End& end, bool isInput) {
        fs_end& entry = program_.ends.emplace_back(end.entry);
        const Tensor& tensor = network_.tensors[end.tensor];
        if (isInput && sourceOperators_ > 0 &&
            network_.operators.front().outputs[0] == end.tensor) {
            entry.pool = FS_STREAMED;
            program_.streamRowBytes = narrow(tensor.extent(kColumns) * tensor.pixelBytes());
        } else if (homes_[end.tensor] == nullptr) {
            entry.pool = FS_NONE;
        } else {
            entry.pool = homeOf(end.tensor).pool;
            entry.offset = homeOf(end.tensor).offset;
        }
    }

    Program& program_;
    const Network& network_;
    const Plan& plan_;
    PlanningGraph graph_;
    int sourceOperators_;
    ByTensor<const Buffer*> homes_;
    std::vector<std::vector<const Buffer*>> ownBuffers_;  // By stage.
    Schedules schedules_;
    Entries<fs_operand> operands_;
    std::map<TensorId, fs_operand> tiles_;  // These four are of the stage that is being written.
    std::map<TensorId, fs_operand> sums_;
    Range steps_;
    Range strips_;
};

template <typename Entry>
Bytes bytesOf(const std::vector<Entry>& table) {
    return aligned(std::max<Bytes>(std::ssize(table), 1) * static_cast<Bytes>(sizeof(Entry)), 4);
}

}  // namespace

Bytes Program::flashBytes() const {
    constexpr Bytes kWord = 4;
    constexpr Bytes kModelWords = 21;
    const auto numbers = [](Bytes bytes) { return aligned(std::max<Bytes>(bytes, 1), kWord); };
    return (kWord * (kModelWords + std::max(countOf(code->routines), 1))) + bytesOf(stages) +
           bytesOf(tasks) + bytesOf(schedules) + bytesOf(ranges) + bytesOf(operands) +
           bytesOf(ends) + bytesOf(code->kernels.all()) + bytesOf(code->sides.all()) +
           bytesOf(code->loops.all()) + bytesOf(code->steps.all()) + numbers(code->bytes.bytes()) +
           numbers(code->words.bytes()) + numbers(code->floats.bytes());
}

Result<Program> programOf(std::shared_ptr<const Code> code, const Network& network,
                          const Plan& plan) {
    return catchRejection([&] {
        Program program{std::move(code), narrow(plan.fastBytes), narrow(plan.slowBytes)};
        if (plan.intake) {
            const Network streamed = withStreamSource(network, plan.intake->input);
            const Plan whole = showStreamSource(plan);
            ProgramWriter(program, streamed, whole, true).write();
        } else {
            ProgramWriter(program, network, plan, false).write();
        }
        return program;
    });
}

}  // namespace fitscope::firmware
