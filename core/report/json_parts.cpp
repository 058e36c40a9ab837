#include "core/report/json_parts.hpp"

#include "core/analysis/timing.hpp"
#include "core/base/encoding.hpp"
#include "core/report/sentences.hpp"
#include "core/run/run.hpp"
#include "core/settings/changes.hpp"

namespace fitscope {
namespace {

constexpr int kSchemaVersion = 1;

Json endpointJson(const Tensor& tensor) {
    const Quantization quantization = tensor.quantization.value_or(Quantization());
    return {{"name", tensor.name},
            {"shape", orNull(tensor.shape)},
            {"dtype", nameOf(tensor.type)},
            {"scale", orNull(quantization.scale)},
            {"zero_point", orNull(quantization.zeroPoint)}};
}

Json modelJson(const Analysis& analysis) {
    const Network& network = analysis.network();
    const auto endpoint = [&](TensorId id) { return endpointJson(network.tensors[id]); };
    return {{"file", validUtf8(analysis.model().path)},
            {"format", nameOf(analysis.model().format)},
            {"dtype", nameOf(analysis.facts->type)},
            {"operators", network.size()},
            {"inputs", jsonList(network.inputs, endpoint)},
            {"outputs", jsonList(network.outputs, endpoint)},
            {"macs", network.macs()},
            {"parameters", network.parameterCount()},
            {"state_bytes", network.stateBytes()},
            {"runs", analysis.facts->runs()},
            {"crops", cropsJson(analysis.facts->crops)},
            {"float_operators", analysis.facts->floatOperators},
            {"changes", modelChanges(analysis.settings)}};
}

Json targetJson(const Target& target) {
    return {{"runtime", target.runtime},
            {"board", target.board ? Json(target.board->id) : Json()},
            {"fast_bytes", orNull(target.budgets.fast)},
            {"slow_bytes", orNull(target.budgets.slow)},
            {"flash_bytes", orNull(target.budgets.flash)},
            {"margin_percent", target.marginPercent},
            {"kernels", runtimeOf(target.runtime).honours(option::kKernels)
                            ? Json(nameOf(target.kernels))
                            : Json()}};
}

Json failureJson(const Failure& failure) {
    return {{"kind", nameOf(failure.kind)},
            {"stage", orNull(failure.stage)},
            {"needed_bytes", orNull(failure.neededBytes)},
            {"available_bytes", orNull(failure.availableBytes)},
            {"detail", failure.detail},
            {"operators", failure.operators},
            {"cure", failure.cure}};
}

void addTraffic(Json& object, const std::optional<Traffic>& traffic) {
    object["slow_written_bytes"] = traffic ? Json(traffic->written) : Json();
    object["slow_read_bytes"] = traffic ? Json(traffic->read) : Json();
}

Json flashJson(const FlashFigures& flash) {
    return {{"weight_bytes", flash.weights},
            {"plan_bytes", orNull(flash.plan)},
            {"int8_estimate_bytes", orNull(flash.int8Estimate)},
            {"uncompressed_bytes", orNull(flash.uncompressed)},
            {"estimate", flash.estimate},
            {"parts", jsonList(flash.parts, [](const FlashPart& part) {
                 return Json{{"name", part.name}, {"bytes", part.bytes}};
             })}};
}

Json timeJson(const Timing& timing) {
    const auto estimateJson = [](const TimeEstimate& estimate) {
        return Json{
            {"basis", estimate.basis}, {"low_ms", estimate.low()}, {"high_ms", estimate.high()}};
    };
    return {{"relative_compute", orNull(timing.relativeCompute)},
            {"macs", timing.work.macs},
            {"outputs", timing.work.outputs},
            {"kernels", timing.work.kernels},
            {"estimates", jsonList(timing.estimates, estimateJson)},
            {"why_no_estimate", timing.whyNone.empty() ? Json() : Json(timing.whyNone)}};
}

Json tileJson(const std::optional<Tile>& tile) {
    if (!tile) {
        return nullptr;
    }
    return {{"height", tile->tiling.height},
            {"width", tile->tiling.width},
            {"count", tile->count},
            {"mode", tile->tiling.mode == TileMode::Halo ? "halo" : "rolling"},
            {"steps_per_row", tile->tiling.stepsPerRow}};
}

Json stageJson(const Network& network, const Stage& stage) {
    Json operators = Json::array();
    for (const OpId at : stage.ops) {
        const Operator& op = network.operators[at];
        operators.push_back({{"name", op.name}, {"type", op.type}, {"fused", op.fusedNames()}});
    }
    Json object = {{"first_op", stage.ops.first},       {"last_op", stage.ops.last},
                   {"operators", std::move(operators)}, {"tile", tileJson(stage.tile)},
                   {"fast_bytes", stage.fastBytes},     {"fits", stage.fits}};
    addTraffic(object, stage.traffic);
    object["at_risk"] = stage.atRisk;
    object["held_bytes"] = stage.heldBytes;
    object["scratch_bytes"] = stage.scratchBytes;
    object["record_bytes"] = stage.recordBytes;
    object["gap_bytes"] = stage.gapBytes;
    object["slow_bytes"] = stage.slowBytes;
    object["weight_read_bytes"] = stage.weightReadBytes;
    object["extra_macs"] = stage.extraMacs;
    object["chain"] = stage.chain ? Json{stage.chain->first, stage.chain->last} : Json();
    return object;
}

Json findingJson(const Network& network, const Finding& finding) {
    const auto name = [&](TensorId id) { return network.tensors[id].name; };
    return {{"kind", nameOf(finding.kind)},
            {"text", finding.text},
            {"operators", finding.operators},
            {"tensors", jsonList(finding.tensors, name)}};
}

Json poolUseJson(const PoolUse& use) {
    return {{"name", use.pool.name},
            {"kind", nameOf(use.pool.kind)},
            {"bytes", use.pool.bytes},
            {"used_bytes", orNull(use.used)},
            {"holds", use.holds}};
}

Json peakJson(const ModelFacts& facts) {
    const Network& network = *facts.network;
    const Operator& peak = network.operators[facts.peakOperator];
    const auto sized = [&](TensorId id) {
        return Json{{"name", network.tensors[id].name}, {"bytes", network.tensors[id].bytes()}};
    };
    Json largest;
    if (facts.largestTensor != TensorId::None) {
        const Tensor& tensor = network.tensors[facts.largestTensor];
        largest = {
            {"name", tensor.name}, {"shape", orNull(tensor.shape)}, {"bytes", tensor.bytes()}};
    }
    return {{"unscheduled_bytes", facts.unscheduledBytes},
            {"peak_operator",
             {{"index", facts.peakOperator}, {"name", peak.name}, {"type", peak.type}}},
            {"peak_tensors", jsonList(facts.peakTensors, sized)},
            {"largest_tensor", largest}};
}

}  // namespace

Json newDocument() {
    return {{"schema", kSchemaVersion}};
}

Json verdictJson(const std::optional<Verdict>& verdict) {
    return {{"verdict", verdict ? Json(nameOf(*verdict)) : Json()},
            {"fits", orNull(fitsBy(verdict))}};
}

Json memoryJson(const ModelFacts& facts, const MemoryFigures& memory) {
    Json object = peakJson(facts);
    object["floor_bytes"] = orNull(memory.floor);
    object["no_pool_floor_bytes"] = orNull(memory.noPoolFloor);
    object["untiled_bytes"] = orNull(memory.untiled);
    object["fast_bytes"] = orNull(memory.fast);
    object["slow_bytes"] = orNull(memory.slow);
    addTraffic(object, memory.traffic);
    object["weight_read_bytes"] = orNull(memory.weightRead);
    object["recompute"] = orNull(memory.recompute);
    if (memory.weightReserve) {
        object["weight_reserve_bytes"] = *memory.weightReserve;
    }
    for (const OwnFigure& figure : memory.own) {
        object[std::string(figure.key)] = figure.bytes;
    }
    return object;
}

Json cropsJson(const std::optional<Crops>& crops) {
    if (!crops) {
        return nullptr;
    }
    return {{"size", crops->size},
            {"rows", crops->origins[kRows]},
            {"columns", crops->origins[kColumns]},
            {"receptive_field", orNull(crops->receptiveField)},
            {"changed_share", orNull(crops->changedShare)}};
}

Json outcomeJson(const Analysis& analysis) {
    const Headline headline = headlineOf(analysis);
    Json object = {{"target", targetJson(analysis.settings.target)}};
    object.update(verdictJson(analysis.verdict));
    object["summary"] = sentenceOf(headline);
    object["notes"] = headline.notes;
    object["compiles"] = analysis.buildable ? Json(!obstacleOf(analysis)) : Json();
    object["why_no_compile"] = analysis.buildable ? orNull(obstacleOf(analysis)) : Json();
    object["estimate"] = analysis.estimate;
    object["lower_bounds_only"] = analysis.lowerBoundsOnly;
    object["why_cannot_tell"] = analysis.doubt ? Json(analysis.doubt->text) : Json();
    object["failures"] = jsonList(analysis.failures, failureJson);
    object["memory"] = memoryJson(*analysis.facts, analysis.memory);
    object["flash"] = flashJson(analysis.flash);
    return object;
}

Json analysisDocument(const Analysis& analysis) {
    const Network& network = analysis.network();
    Json document = newDocument();
    document["model"] = modelJson(analysis);
    document["warnings"] = analysis.warnings;
    document.update(outcomeJson(analysis));
    document["stages"] = jsonList(analysis.plan.stages,
                                  [&](const Stage& stage) { return stageJson(network, stage); });
    document["findings"] = jsonList(
        analysis.findings, [&](const Finding& finding) { return findingJson(network, finding); });
    document["resolver"] = analysis.handOff ? Json(analysis.handOff->setUp) : Json();
    document["usual_runtime"] = analysis.usual ? outcomeJson(*analysis.usual) : Json();
    document["time"] = timeJson(timingOf(analysis));
    document["pools"] = jsonList(analysis.pools, poolUseJson);
    document["assumptions"] = analysis.runtime().wording.assumptions;
    document["arguments"] = argumentsFor(analysis.settings);
    return document;
}

}  // namespace fitscope
