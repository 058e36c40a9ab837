#include "core/analysis/model_facts.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/passes/whatif/quantize.hpp"

namespace fitscope {
namespace {

std::vector<Bytes> skipProfile(const ModelFacts& facts) {
    Profile profile(facts.network->size());
    ByTensor<bool> counted(facts.network->tensors.size());
    for (const Skip& skip : facts.skips) {
        if (!counted[skip.tensor]) {
            profile.add(facts.lifetimes.life(skip.tensor),
                        facts.network->tensors[skip.tensor].bytes());
            counted[skip.tensor] = true;
        }
    }
    return profile.totals();
}

std::vector<OpId> operatorsThatStayedFloat(const Network& network) {
    std::vector<OpId> found;
    const auto isQuantized = [&](const Operator& op) {
        const bool computesInIntegers =
            hasFilter(op.role) && !op.inputs.empty() && isInteger(network.inputOf(op).type);
        return computesInIntegers || std::ranges::any_of(op.inputs, [&](TensorId id) {
                   return network.tensors[id].quantization && !isFloat(network.tensors[id].type);
               });
    };
    for (const OpId index : network.ops()) {
        const Operator& op = network.operators[index];
        if (op.role != Role::Dequantize && std::ranges::any_of(op.outputs, [&](TensorId id) {
                return isFloat(network.tensors[id].type) && network.tensors[id].elements() > 1;
            })) {
            found.push_back(index);
        }
    }
    return std::ranges::any_of(network.operators, isQuantized) ? found : std::vector<OpId>();
}

void addRewriting(ModelFacts& facts, const std::shared_ptr<const Rewriting>& rewriting) {
    facts.rewriting = rewriting;
    facts.crops = rewriting->crops;
    std::ranges::copy_if(rewriting->warnings, std::back_inserter(facts.warnings),
                         [&](const std::string& each) { return !contains(facts.warnings, each); });
    if (rewriting->cutsMemory) {
        facts.findings.push_back(
            {FindingKind::Rewritten, "It is rewritten. " + join(rewriting->steps, " ")});
    }
}

}  // namespace

ModelFacts factsOf(ModelVariant variant, const std::shared_ptr<const Rewriting>& rewriting) {
    const auto shared = std::make_shared<const Network>(std::move(variant.network));
    const Network& network = *shared;
    Network twin = network;
    const auto int8Twin =
        quantizeToInt8(twin) ? std::make_shared<const Network>(std::move(twin)) : nullptr;
    ModelFacts facts{variant.model,
                     shared,
                     int8Twin,
                     variant.faithful,
                     Lifetimes(network, Views::Copy),
                     readersOf(network),
                     findSkips(network)};
    const auto bytesOf = [&](TensorId id) { return network.tensors[id].bytes(); };
    facts.liveBytes = liveBytes(network, facts.lifetimes);
    facts.skipBytes = skipProfile(facts);
    facts.peakOperator = peakIndex(facts.liveBytes);
    facts.unscheduledBytes = peakOf(facts.liveBytes);
    facts.peakTensors = facts.lifetimes.aliveAt(facts.peakOperator);
    std::erase_if(facts.peakTensors, [&](TensorId id) { return !network.tensors[id].shape; });
    std::ranges::stable_sort(facts.peakTensors, std::greater(), bytesOf);
    for (const TensorId id : network.tensors.ids()) {
        facts.allActivationBytes += bytesOf(id);
        if (network.tensors[id].shape &&
            (facts.largestTensor == TensorId::None || bytesOf(id) > bytesOf(facts.largestTensor))) {
            facts.largestTensor = id;
        }
    }
    facts.type = network.mainType();
    facts.floatOperators = operatorsThatStayedFloat(network);
    facts.crops = variant.crops;
    facts.warnings = variant.model->warnings;
    facts.warnings.insert(facts.warnings.end(), variant.warnings.begin(), variant.warnings.end());
    facts.findings = explainModel(facts);
    if (rewriting) {
        addRewriting(facts, rewriting);
    }
    return facts;
}

}  // namespace fitscope
