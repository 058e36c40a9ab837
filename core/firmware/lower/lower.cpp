#include "core/firmware/lower/lower.hpp"

#include <algorithm>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"
#include "core/ops/meaning.hpp"

namespace fitscope::firmware {
namespace {

bool hasKernel(const Operator& op) {
    if (op.quantizing == Quantizing::Dynamic || !op.mainNode || op.outputs.empty() ||
        op.inputs.empty()) {
        return false;
    }
    return op.role == Role::AlongAxes ? op.family == Family::Softmax
                                      : !isOneOf(op.role, {Role::Other, Role::ShapeOf, Role::Random,
                                                           Role::State, Role::Control});
}

void requirePlainTensors(const Network& network, const Operator& op) {
    for (const std::vector<TensorId>* ids : {&op.inputs, &op.outputs}) {
        for (const TensorId id : *ids) {
            const Tensor& tensor = network.tensors[id];
            if (tensor.elements() == 0) {
                reject("'{}' is empty, or of unknown size", shortened(tensor.name));
            }
            if (tensor.type != DataType::Float32 && !isByte(tensor.type)) {
                reject("it works on {} data", nameOf(tensor.type));
            }
            requireNarrow(tensor.bytes());
        }
    }
}

// ONNX's plain operators wrap round on integers, where the kernels would saturate.
void requireRealArithmetic(const Site& site, const Node& node) {
    if (!site.isTfLite() && isOneOf(site.op.role, {Role::Arithmetic, Role::Reduce}) &&
        site.op.quantizing == Quantizing::Outside &&
        isInteger(site.model[node.outputs.at(0)].type)) {
        reject("it computes with integers that have no scale");
    }
}

KernelCall lowerElementwise(Site& site, const Segment& segment,
                            const std::vector<Source>& sources) {
    if (sources.size() != (isUnary(segment) ? 1U : 2U)) {
        reject("the runtime has no kernel for {}", counted(countOf(sources), "input"));
    }
    return isUnary(segment) ? lowerUnary(site, segment, sources[0])
                            : lowerBinary(site, segment, sources[0], sources[1]);
}

OperatorCode lowerMain(Site& site, const Segment& segment) {
    const Role role = site.op.role;
    const std::vector<Source> sources = site.sourcesOf(*segment.node);
    if (isElementwise(role)) {
        return {{lowerElementwise(site, segment, sources)}};
    }
    if (sources.empty() || (sources.size() > 1 && role != Role::Concat)) {
        reject("the runtime has no kernel for {}", counted(countOf(sources), "input"));
    }
    if (hasFilter(role)) {
        return {{lowerFilter(site, segment, sources[0])}};
    }
    if (isOneOf(role, {Role::Pool, Role::GlobalPool, Role::Reduce})) {
        return lowerPool(site, segment, sources[0]);
    }
    if (role == Role::Resize || role == Role::AlongAxes) {
        return {{(role == Role::Resize ? lowerResize : lowerSoftmax)(site, segment, sources[0])}};
    }
    return {lowerMove(site, segment, sources)};
}

// A later segment reworks the output where it lies.
void addRework(Site& site, const Segment& segment, std::vector<KernelCall>& calls) {
    const Node& node = *segment.node;
    std::vector<Source> sources;
    for (const int place : isUnary(segment) ? std::vector{0} : placesOf(node, ops::Use::Data)) {
        sources.push_back(
            site.model[node.input(place)].constant
                ? site.constantSource(site.values.constantAt(node, place))
                : site.outputSource(segment.result
                                        ? Coding(site.values.encodingOfInput(node, place))
                                        : Coding()));
    }
    if (!isUnary(segment) || !segment.steps.empty() || sources[0].coding != segment.result) {
        calls.push_back(lowerElementwise(site, segment, sources));
    }
}

OperatorCode lowerOperator(const Model& model, const Network& network, Values& values, Code& code,
                           const Operator& op) {
    // A model that only passes its inputs on has one operator without a node.
    if (op.reach == Reach::View || (op.family == Family::Identity && op.outputs.empty())) {
        return {};
    }
    if (!hasKernel(op)) {
        reject("the runtime has no kernel for it");
    }
    requirePlainTensors(network, op);
    OperatorCode lowered;
    for (int output = 0; output < countOf(op.outputs); ++output) {
        Site site(model, network, values, code, op, output);
        const Node& main = model[*op.mainNode];
        if (op.role == Role::View) {  // It copies bytes, whatever they stand for.
            const Coding bytes = isByte(site.output().type) ? Coding(Encoding()) : Coding();
            return {lowerMove(site, {.node = &main, .result = bytes},
                              {site.tensorSource(op.inputs.at(0), bytes)})};
        }
        requireRealArithmetic(site, main);
        const std::vector<Segment> segments = segmentsOf(site);
        OperatorCode own = lowerMain(site, segments.front());
        for (const Segment& later : std::span(segments).subspan(1)) {
            addRework(site, later, own.calls);
        }
        own.calls.insert(own.calls.begin(), lowered.calls.begin(), lowered.calls.end());
        lowered = std::move(own);
    }
    return lowered;
}

}  // namespace

Code lower(const std::shared_ptr<const Model>& model, const Network& network,
           const std::stop_token& stop) {
    Code code;
    Values values(model);
    for (const OpId index : network.ops()) {
        throwIfStopped(stop);
        Result<OperatorCode> lowered = catchRejection(
            [&] { return lowerOperator(*model, network, values, code, network.operators[index]); });
        if (!lowered) {
            return {.obstacle = Obstacle{lowered.error().cause, index}};
        }
        code.operators.push_back(std::move(*lowered));
    }
    const Result<bool> ended = catchRejection([&] {
        lowerEnds(*model, network, values, code);
        return true;
    });
    if (!ended) {
        return {.obstacle = Obstacle{ended.error().cause}};
    }
    if (const std::optional<std::string>& lack = values.lack()) {
        code.obstacle = {*lack};
    }
    code.complete = true;
    return code;
}

}  // namespace fitscope::firmware
