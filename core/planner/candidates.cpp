#include "core/planner/candidates.hpp"

#include <map>

#include "core/base/cancel.hpp"

namespace fitscope {
namespace {

// Equal for two runs of operators exactly when all stages that end with them cost the same.
std::vector<std::int64_t> signatureOf(const PlanningGraph& graph, OpRange ops) {
    std::vector<std::int64_t> signature;
    std::unordered_map<TensorId, int> numbers;
    const auto numberOf = [&](TensorId id) {
        return numbers.try_emplace(id, countOf(numbers)).first->second;
    };
    const auto addTensor = [&](TensorId id) {
        const PlanningGraph::TensorFacts& tensor = graph.tensor(id);
        signature.insert(signature.end(),
                         {numberOf(id), numberOf(tensor.leader), tensor.grid[kRows],
                          tensor.grid[kColumns], tensor.bytes});
    };
    for (OpId index = ops.last; index >= ops.first; --index) {
        const Operator& op = graph.op(index);
        const PlanningGraph::OperatorFacts& facts = graph.facts(index);
        signature.insert(signature.end(),
                         {static_cast<int>(op.reach), op.macs, facts.weightBytes,
                          facts.accumulatorBytes, countOf(op.inputs), countOf(op.outputs)});
        for (const TensorId id : op.outputs) {
            addTensor(id);
            signature.push_back(graph.lifetimes().dies(id) > ops.last ? 1 : 0);
        }
        for (std::size_t input = 0; input < op.inputs.size(); ++input) {
            addTensor(op.inputs[input]);
            for (const InputWindow& window : facts.windows[input]) {
                std::ranges::copy(window.signature(), std::back_inserter(signature));
            }
        }
    }
    return signature;
}

class CandidateFinder {
public:
    CandidateFinder(const PlanningGraph& graph, const PlanOptions& options,
                    const SearchLimits& limits)
        : graph_(graph), options_(options) {
        found_.limits = limits;
        found_.withPool.pooled = true;
        for (std::vector<Residents>& atCut : residentChoices(graph, limits.freeTensors)) {
            firstNodes_.push_back(countOf(found_.withPool.residents));
            std::ranges::move(atCut, std::back_inserter(found_.withPool.residents));
        }
        firstNodes_.push_back(countOf(found_.withPool.residents));
        found_.withPool.nodeCount = firstNodes_.back();
        found_.withoutPool.nodeCount = graph.size() + 1;
    }

    Candidates run(const std::stop_token& stop) {
        for (const OpId last : graph_.ops()) {
            throwIfStopped(stop);
            const SearchLimits& limits = found_.limits;
            const OpRange longest{
                graph_.earliestStart(last, limits.stageOperators, limits.stageWeightBytes), last};
            fronts_ = &known_[signatureOf(graph_, longest)];
            costs_.reset();
            StageWiring wiring(graph_, last);
            Bytes leaving = 0;
            while (wiring.ops().first > longest.first) {
                wiring.grow();
                for (const TensorId id : graph_.op(wiring.ops().first).outputs) {
                    if (graph_.lifetimes().stored(id) && graph_.lifetimes().dies(id) > last) {
                        leaving += aligned(graph_.tensor(id).bytes);
                    }
                }
                addEdges(wiring, graph_.crossingBytes(wiring.ops().first) + leaving);
            }
        }
        return std::move(found_);
    }

private:
    // By stage length and pooled operands, packed into text to keep the many keys small.
    using Fronts = std::map<std::string, std::pair<int, int>>;

    void addEdges(const StageWiring& wiring, Bytes crossingBytes) {
        const OpRange ops = wiring.ops();
        std::vector<bool> pooled(wiring.crossing().size());
        found_.withoutPool.edges.push_back(
            withChoices({ops.first, ops.last + 1, ops, crossingBytes, 0}, pooled));
        const std::vector<Residents>& residents = found_.withPool.residents;
        for (int from = firstNodes_[ops.first]; from < firstNodes_[ops.first + 1]; ++from) {
            for (int to = firstNodes_[ops.last + 1]; to < firstNodes_[ops.last + 2]; ++to) {
                const std::optional<Bytes> resident =
                    residentBytes(graph_, ops, residents[from], residents[to]);
                if (!resident) {
                    continue;
                }
                for (std::size_t at = 0; at < pooled.size(); ++at) {
                    const TensorId root =
                        graph_.tensor(wiring.operands()[wiring.crossing()[at]].tensor).root;
                    pooled[at] = !contains(residents[from].tensors, root) &&
                                 !contains(residents[to].tensors, root);
                }
                found_.withPool.edges.push_back(
                    withChoices({from, to, ops, *resident, crossingBytes - *resident}, pooled));
            }
        }
    }

    Edge withChoices(Edge edge, const std::vector<bool>& pooled) {
        std::string key(1 + ((pooled.size() + 6) / 7), '\0');
        key[0] = static_cast<char>(edge.ops.size());
        for (std::size_t at = 0; at < pooled.size(); ++at) {
            key[1 + (at / 7)] = static_cast<char>((key[1 + (at / 7)] * 2) + (pooled[at] ? 1 : 0));
        }
        const auto [front, isNew] = fronts_->try_emplace(key);
        if (isNew) {
            if (!costs_) {
                costs_.emplace(graph_, edge.ops.last, options_);
            }
            while (costs_->wiring().ops().first > edge.ops.first) {
                costs_->grow();
            }
            front->second.first = countOf(found_.choices);
            costs_->appendChoices(pooled, found_.choices);
            front->second.second = countOf(found_.choices);
        }
        std::tie(edge.choicesBegin, edge.choicesEnd) = front->second;
        edge.leastFast = edge.resident + found_.choices[edge.choicesBegin].fast;
        return edge;
    }

    const PlanningGraph& graph_;
    PlanOptions options_;
    Candidates found_;
    std::vector<int> firstNodes_;  // Of each cut.
    std::map<std::vector<std::int64_t>, Fronts> known_;
    Fronts* fronts_ = nullptr;         // For the stages that end at the current operator,
    std::optional<StageCosts> costs_;  // which are costed only if they are new.
};

}  // namespace

Candidates findCandidates(const PlanningGraph& graph, const PlanOptions& options,
                          const SearchLimits& limits, const std::stop_token& stop) {
    return CandidateFinder(graph, options, limits).run(stop);
}

}  // namespace fitscope
