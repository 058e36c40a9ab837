#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/firmware/lower/lowering.hpp"
#include "core/graph/storage.hpp"
#include "core/ops/meaning.hpp"

// Convolutions, transposed ones and dense layers, which are convolutions of one tap.
namespace fitscope::firmware {
namespace {

enum class FilterOrder : std::uint8_t {
    OutputsTapsInputs,
    OutputsInputsTaps,
    InputsOutputsTaps,
    TapsOutputs
};

// A layer's numbers. It is copied into the functions that read them later.
struct Layer {
    Constant filter;
    std::optional<Constant> bias;
    FilterOrder order = FilterOrder::OutputsTapsInputs;
    std::int64_t outputs = 1;
    std::int64_t taps = 1;
    std::int64_t inputs = 1;  // Of one group.
    std::int64_t groups = 1;
    bool depthwise = false;
    std::optional<Tensor> storedInput;  // A dense layer's, whose weights take on its order.
    double filterFactor = 1;
    double biasFactor = 1;
    bool biasIsSum = false;  // It is stored in the unit of the sums, whatever scale it names.
    std::vector<RealStep> folded;
    ValueId filterValue = ValueId::None;

    // Equal for layers whose weights come out the same, as the bands of a convolution do.
    [[nodiscard]] Shape weightsKey(bool inIntegers) const {
        const bool plain = !storedInput && (inIntegers || (folded.empty() && filterFactor == 1));
        return plain ? Shape{indexOf(filterValue), static_cast<int>(order), outputs, taps, groups,
                             depthwise ? 1 : 0}
                     : Shape();
    }

    [[nodiscard]] std::int64_t count() const { return outputs * taps * inputs; }

    [[nodiscard]] std::int64_t fileIndex(std::int64_t output, std::int64_t tap,
                                         std::int64_t input) const {
        const std::int64_t perGroup = outputs / groups;
        switch (order) {
            case FilterOrder::OutputsTapsInputs:
                return (((output * taps) + tap) * inputs) + input;
            case FilterOrder::OutputsInputsTaps:
                return (((output * inputs) + input) * taps) + tap;
            case FilterOrder::InputsOutputsTaps:
                return (((((output / perGroup * inputs) + input) * perGroup) +
                         (output % perGroup)) *
                        taps) +
                       tap;
            default:
                return (tap * outputs) + output;
        }
    }

    // The weights in the runtime's order. `weightOf` gets an output and an index into the file's.
    template <typename Weight, typename WeightOf>
    [[nodiscard]] std::vector<Weight> arranged(const WeightOf& weightOf) const {
        Shape places(inputs);
        for (std::int64_t input = 0; input < inputs; ++input) {
            places[input] = storedInput ? storedIndex(*storedInput, input) : input;
        }
        std::vector<Weight> weights(count());
        for (std::int64_t output = 0; output < outputs; ++output) {
            for (std::int64_t tap = 0; tap < taps; ++tap) {
                const std::int64_t start =
                    depthwise ? (tap * outputs) + output : ((output * taps) + tap) * inputs;
                for (std::int64_t input = 0; input < inputs; ++input) {
                    weights[start + places[input]] =
                        static_cast<Weight>(weightOf(output, fileIndex(output, tap, input)));
                }
            }
        }
        return weights;
    }

    // For each output, what the folded steps multiply by and then add.
    [[nodiscard]] std::vector<RealStep::Pair> foldedAffine() const {
        std::vector<RealStep::Pair> affine(outputs, {1, 0});
        for (const RealStep& step : folded) {
            const std::vector<RealStep::Pair> pairs = step.pairs();
            for (std::int64_t output = 0; output < outputs; ++output) {
                const auto [factor, shift] = pairs[output % step.period];
                affine[output] = {affine[output][0] * factor, (affine[output][1] * factor) + shift};
            }
        }
        return affine;
    }

    // The scale, or the zero point, of each output's weights.
    [[nodiscard]] Numbers byOutput(Numbers ConstantData::* numbers) const {
        const ConstantData data = filter.read();
        Numbers found(outputs);
        for (std::int64_t output = 0; output < outputs; ++output) {
            found[output] = (data.*numbers)[data.channel(fileIndex(output, 0, 0))];
        }
        return found;
    }
};

void shapeConvolution(const Site& site, const Node& node, Layer& layer, fs_kernel& kernel) {
    const Operator& op = site.op;
    const Tensor& input = site.network.inputOf(op);
    if (site.whole() || input.gridAxes != op.ownGrid) {
        reject(
            "the runtime convolves only over one or two axes, which its neighbours take as rows "
            "and columns too");
    }
    kernel.repeats = narrow(input.shape.value()[0]);
    layer.groups = op.groups;
    layer.outputs = site.output().depth() / kernel.repeats;
    layer.inputs = input.depth() / kernel.repeats / op.groups;
    layer.taps =
        site.network.slidingOf(op, kRows).kernel * site.network.slidingOf(op, kColumns).kernel;
    if (node.type == "DEPTHWISE_CONV_2D") {
        layer.order = FilterOrder::TapsOutputs;
    } else if (!site.isTfLite() && !node.type.starts_with("Nhwc")) {
        layer.order =
            op.role == Role::Conv ? FilterOrder::OutputsInputsTaps : FilterOrder::InputsOutputsTaps;
    }
}

void shapeDense(const Site& site, const Segment& segment, Layer& layer, fs_kernel& kernel) {
    const Node& node = *segment.node;
    const Tensor& input = site.network.inputOf(site.op);
    const Tensor& output = site.output();
    const Shape& filter = layer.filter.shape;
    if (filter.size() < 2 || elementCount(filter) != filter.back() * filter[filter.size() - 2] ||
        node.integer("transA", 0) != 0) {
        reject("the runtime multiplies only by one constant matrix, on the right");
    }
    const bool outputsFirst = node.type == "FULLY_CONNECTED" || node.integer("transB", 0) != 0;
    layer.order = outputsFirst ? FilterOrder::OutputsTapsInputs : FilterOrder::InputsOutputsTaps;
    layer.outputs = filter[filter.size() - (outputsFirst ? 2 : 1)];
    layer.inputs = elementCount(filter) / layer.outputs;
    layer.filterFactor = segment.own.coefficients.alpha;
    layer.biasFactor = segment.own.coefficients.beta;
    kernel.repeats = narrow((site.whole() ? input.elements() : input.depth()) / layer.inputs);
    const bool oneRow = input.elements() == layer.inputs;
    if (oneRow) {
        layer.storedInput = site.network.tensors[site.network.rootOf(site.op.inputs[0])];
    }
    if (site.whole() && !oneRow &&
        (storedRuns(input).size() > 1 || storedRuns(output).size() > 1)) {
        reject("it sums along the rows or columns of an image");
    }
}

// Steps that scale and shift each output become part of the weights and the bias.
void foldSteps(Segment& segment, Layer& layer, bool inIntegers) {
    const auto rest = std::ranges::find_if(segment.steps, [&](const RealStep& step) {
        return step.function != FS_AFFINE || layer.outputs % step.period != 0 ||
               (inIntegers && !step.onlyShifts);
    });
    layer.folded.assign(segment.steps.begin(), rest);
    segment.steps.erase(segment.steps.begin(), rest);
}

// With `units`, the worth of one step of each output's sum, the bias counts such steps.
Numbers biasOf(const Layer& layer, const Numbers& units) {
    const std::vector<RealStep::Pair> affine = layer.foldedAffine();
    const ConstantData data = layer.bias ? layer.bias->read() : ConstantData{{0}};
    Numbers biases(layer.outputs);
    for (std::int64_t output = 0; output < layer.outputs; ++output) {
        const std::int64_t index = output % std::ssize(data.raw);
        const double unit = units.empty() ? 1 : units[output];
        const double own = layer.biasIsSum && !units.empty()
                               ? data.raw[index]
                               : layer.biasFactor * data.real(index) / unit;
        biases[output] =
            (own * affine[output][0]) + (affine[output][1] == 0 ? 0 : affine[output][1] / unit);
    }
    return biases;
}

void addFloatNumbers(Site& site, const Segment& segment, const Layer& layer, fs_kernel& kernel) {
    kernel.weights = site.code.floats.addShared(layer.weightsKey(false), layer.count(), [layer] {
        const ConstantData data = layer.filter.read();
        const std::vector<RealStep::Pair> affine = layer.foldedAffine();
        return layer.arranged<float>([&](std::int64_t output, std::int64_t index) {
            return data.real(index) * layer.filterFactor * affine[output][0];
        });
    });
    if (layer.bias || !layer.folded.empty()) {
        kernel.bias = site.code.floats.addLater(layer.outputs, [layer] {
            const Numbers biases = biasOf(layer, {});
            return std::vector<float>(biases.begin(), biases.end());
        });
    }
    site.finishReals(kernel, segment);
}

std::vector<std::int8_t> integerWeights(const Layer& layer) {
    const ConstantData data = layer.filter.read();
    return layer.arranged<std::int8_t>([&](std::int64_t output, std::int64_t index) {
        const int channel = data.channel(index);
        if (channel != data.channel(layer.fileIndex(output, 0, 0)) ||
            (!layer.filter.hasZeros && data.zeros[channel] != 0)) {
            reject(
                "some weights have scales or zero points that the runtime cannot apply to each "
                "output");
        }
        return data.raw[index];
    });
}

void addIntegerNumbers(Site& site, const Segment& segment, const Layer& layer, double inputScale,
                       fs_kernel& kernel) {
    // TFLite's dense layers multiply their two scales in single precision.
    const bool single = site.isTfLite() && site.op.role == Role::Dense && !layer.filter.perChannel;
    const auto units = [=] {
        Numbers scales = layer.filter.perChannel
                             ? layer.byOutput(&ConstantData::scales)
                             : Numbers(layer.outputs, layer.filter.encoding.scale);
        for (double& scale : scales) {
            scale = layer.filterFactor *
                    (single ? static_cast<float>(inputScale * scale) : inputScale * scale);
        }
        return scales;
    };
    kernel.weights = site.code.bytes.addShared(layer.weightsKey(true), layer.count(),
                                               [layer] { return integerWeights(layer); });
    if (layer.filter.hasZeros) {
        kernel.table = site.code.bytes.addLater(layer.outputs, [layer] {
            const Numbers zeros = layer.byOutput(&ConstantData::zeros);
            return std::vector<std::int8_t>(zeros.begin(), zeros.end());
        });
    }
    if (layer.bias || !layer.folded.empty()) {
        kernel.bias = site.code.words.addLater(layer.outputs, [layer, units] {
            std::vector<std::int32_t> words;
            for (const double bias : biasOf(layer, units())) {
                if (std::isnan(bias) ||
                    std::abs(bias) > 1.001 * std::numeric_limits<std::int32_t>::max()) {
                    reject("a bias is too large for the scale of its weights");
                }
                words.push_back(static_cast<std::int32_t>(
                    std::clamp<long long>(std::llround(bias), INT32_MIN, INT32_MAX)));
            }
            return words;
        });
    }
    const std::int64_t channels = layer.filter.perChannel ? layer.outputs : 1;
    site.finishSums(kernel, segment, channels, [=](double scale) {
        Numbers factors = units();
        factors.resize(channels);
        for (double& factor : factors) {
            factor /= scale;
        }
        return factors;
    });
}

}  // namespace

KernelCall lowerFilter(Site& site, Segment segment, const Source& a) {
    const Node& node = *segment.node;
    const std::vector<int> filters = placesOf(node, ops::Use::Filter);
    if (filters.empty() || a.use.tensor == TensorId::None || node.type.starts_with("MatMulN") ||
        node.type.starts_with("MatMulB")) {
        reject("the runtime has no kernel for it");
    }
    Layer layer{site.values.constantAt(node, filters.front())};
    layer.filterValue = node.input(filters.front());
    fs_kernel kernel = site.kernelOn(a);
    if (site.op.role == Role::Dense) {
        shapeDense(site, segment, layer, kernel);
    } else {
        shapeConvolution(site, node, layer, kernel);
    }
    for (const int place : placesOf(node, ops::Use::Bias)) {
        const Shape shape = layer.bias.emplace(site.values.constantAt(node, place)).shape;
        if (elementCount(shape) != 1 &&
            (elementCount(shape) != layer.outputs || shape.back() != layer.outputs)) {
            reject("its bias is not one for each output");
        }
        layer.biasIsSum = isInteger(site.model[node.input(place)].type);
    }
    if (site.isTfLite() && !a.coding && isInteger(site.model[node.input(filters.front())].type)) {
        reject("it has integer weights and float data");
    }
    const bool inIntegers = a.coding && layer.filter.isInt8;
    if (layer.biasIsSum && !inIntegers) {
        reject("its weights are {}", nameOf(site.model[node.input(filters.front())].type));
    }
    layer.depthwise = layer.groups > 1 && layer.groups == layer.outputs && layer.inputs == 1 &&
                      !(inIntegers && layer.filter.hasZeros);
    foldSteps(segment, layer, inIntegers);
    kernel.rows = site.addSide(site.sideOf(kRows));
    kernel.columns = site.addSide(site.sideOf(kColumns));
    kernel.outputs = narrow(layer.outputs);
    kernel.inputs = layer.depthwise ? 0 : narrow(layer.inputs);
    kernel.groups = layer.depthwise ? 1 : narrow(layer.groups);
    if (inIntegers) {
        addIntegerNumbers(site, segment, layer, a.coding.value().scale, kernel);
    } else {
        addFloatNumbers(site, segment, layer, kernel);
    }
    return {site.addKernel(kernel, layer.depthwise ? Work::Depthwise : Work::Convolve, inIntegers),
            {site.id()},
            a.use};
}

}  // namespace fitscope::firmware
