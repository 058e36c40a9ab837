#include "core/passes/rewrite/whole_graph.hpp"

#include <algorithm>
#include <ranges>

#include "core/ops/meaning.hpp"

namespace fitscope::rewrite {
namespace {

ByPart<std::vector<int>> readingSteps(const Draft& draft) {
    ByPart<std::vector<int>> readers(draft.parts.size());
    for (int at = 0; at < countOf(draft.steps); ++at) {
        for (const PartId id : draft.steps[at].inputs) {
            readers[id].push_back(at);
        }
    }
    return readers;
}

bool padsAsSameWould(const Source& source, const Draft& draft, const Step& pad, const Step& conv) {
    const Network& network = source.network();
    const Operator& op = source.operatorOf(conv);
    if (op.role != Role::Conv || !source.rowRuleOf(conv) || conv.border != Border() ||
        !padsWithZeros(source.model(), source.nodeOf(pad)) ||
        network.inputOf(op).quantization != network.inputOf(source.operatorOf(pad)).quantization) {
        return false;
    }
    const GridSize input = draft.inputOf(pad).grid;
    const GridSize before = sameBorder(network, op, input).before;
    // ESP-NN mishandles leading padding that differs by direction.
    return before == pad.border.before && before[kRows] == before[kColumns] &&
           std::ranges::all_of(std::array{kRows, kColumns}, [&](int axis) {
               return ceilDivide(input[axis], network.slidingOf(op, axis).stride) ==
                      draft.outputOf(conv).grid[axis];
           });
}

// The steps that make a part from an ancestor of at most half its size, the last one first.
std::vector<int> chainMaking(const Source& source, const Draft& draft, const ByPart<OpRange>& lives,
                             PartId skip) {
    constexpr std::size_t kLongest = 4;
    std::vector<int> chain;
    for (PartId id = skip; 2 * draft.parts[id].bytes > draft.parts[skip].bytes;) {
        const int maker = lives[id].first;
        if (maker < 0 || chain.size() == kLongest || !source.rowRuleOf(draft.steps[maker]) ||
            draft.steps[maker].inputs.size() != 1) {
            return {};
        }
        chain.push_back(maker);
        id = draft.steps[maker].inputs[0];
    }
    return chain;
}

}  // namespace

int foldPads(const Source& source, Draft& draft) {
    if (source.model().format != Format::TfLite) {
        return 0;
    }
    const ByPart<std::vector<int>> readers = readingSteps(draft);
    std::vector<Step> kept;
    for (const Step& pad : draft.steps) {
        const bool alone = source.operatorOf(pad).role == Role::Pad && source.rowRuleOf(pad) &&
                           readers[pad.outputs[0]].size() == 1 &&
                           !contains(draft.outputs, pad.outputs[0]);
        Step* conv = alone ? &draft.steps[readers[pad.outputs[0]][0]] : nullptr;
        if (conv == nullptr || !padsAsSameWould(source, draft, pad, *conv)) {
            kept.push_back(pad);
            continue;
        }
        conv->action = Action::Redo;
        conv->inputs = pad.inputs;
        conv->border =
            sameBorder(source.network(), source.operatorOf(*conv), draft.inputOf(pad).grid);
    }
    return countOf(std::exchange(draft.steps, kept)) - countOf(kept);
}

std::optional<TensorId> recomputeSkip(const Source& source, Draft& draft) {
    constexpr int kLeastWait = 5;
    const ByPart<std::vector<int>> readers = readingSteps(draft);
    const ByPart<OpRange> lives = draft.lives();
    std::vector<int> chain;
    double mostWaiting = 0;
    for (const PartId id : draft.parts.ids()) {
        const std::vector<int>& steps = readers[id];
        const int wait = steps.size() < 2 ? 0 : steps.back() - steps[steps.size() - 2];
        const double waiting = wait * static_cast<double>(draft.parts[id].bytes);
        if (wait < kLeastWait || waiting <= mostWaiting || contains(draft.outputs, id) ||
            !source.rowRuleOf(draft.steps[steps.back()])) {
            continue;
        }
        if (std::vector<int> found = chainMaking(source, draft, lives, id); !found.empty()) {
            chain = std::move(found);
            mostWaiting = waiting;
        }
    }
    if (chain.empty()) {
        return std::nullopt;
    }
    const PartId skip = draft.steps[chain.front()].outputs[0];
    std::vector<PartId> flowing = draft.steps[chain.back()].inputs;
    std::vector<Step> again;
    for (const auto at : std::views::reverse(chain)) {
        Step& step = again.emplace_back(draft.steps[at]);
        Part twin = draft.outputOf(step);
        twin.isOriginal = false;
        step.action = Action::Redo;
        step.outputs = {draft.parts.add(twin)};
        step.inputs = std::exchange(flowing, step.outputs);
    }
    const auto reader = draft.steps.begin() + readers[skip].back();
    reader->action = Action::Redo;
    std::ranges::replace(reader->inputs, skip, flowing.front());
    draft.steps.insert(reader, again.begin(), again.end());
    return draft.parts[skip].tensor;
}

}  // namespace fitscope::rewrite
