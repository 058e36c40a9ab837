#include <algorithm>

#include "core/ops/axes.hpp"
#include "core/ops/call.hpp"

// Control flow, state, classical machine learning, and operators that no family claims.
namespace fitscope::ops {
namespace {

Shapes containerShapes(const Call& /*call*/) {
    throw NotKnown("works on text, sequences, maps or optional values, which have no fixed size");
}

Shapes termCountShapes(const Call& call) {
    const Shape indices = call.requiredList("ngram_indexes");
    const std::int64_t terms = indices.empty() ? 0 : std::ranges::max(indices) + 1;
    return {withAxis(call.shape(), -1, terms)};
}

std::int64_t sampleCount(const Call& call) {
    return call.rank() < 2 ? 1 : call.shape()[0];
}

Shapes featurePickShapes(const Call& call) {
    const Shape input = call.rank() == 1 ? Shape{1, 1} : call.shape();
    return {withAxis(input, -1, elementCount(call.shape(1)))};
}

Shapes regressionShapes(const Call& call) {
    return {Shape{sampleCount(call), call.positive("n_targets", call.integer("targets", 1))}};
}

// The outputs' shapes are in its options, and the file often stores none.
Shapes detectionShapes(const Call& call) {
    const std::int64_t boxes =
        times(call.positive("max_detections"), call.positive("max_classes_per_detection", 1));
    return {Shape{1, boxes, 4}, Shape{1, boxes}, Shape{1, boxes}, Shape{1}};
}

}  // namespace

Rules specialRules() {
    return {
        // The inference pass sizes these, from their bodies.
        {.names = "If Loop Scan tf.IF=If tf.WHILE=Loop", .role = Role::Control},
        {.names = "tf.CALL_ONCE tf.VAR_HANDLE=VarHandle tf.READ_VARIABLE=ReadVariable "
                  "tf.ASSIGN_VARIABLE=AssignVariable",
         .role = Role::State},
        {.names = "SequenceAt SequenceConstruct SequenceEmpty SequenceErase SequenceInsert "
                  "SequenceLength SequenceMap SplitToSequence ConcatFromSequence Optional "
                  "OptionalGetElement OptionalHasElement StringConcat StringNormalizer "
                  "StringSplit RegexFullMatch ml.ZipMap",
         .shapes = containerShapes,
         .type = always<DataType::Unknown>},
        {.names = "ImageDecoder", .shapes = dataDependent, .type = always<DataType::UInt8>},
        {.names = "TfIdfVectorizer", .shapes = termCountShapes, .type = always<DataType::Float32>},
        {.names = "ml.ArrayFeatureExtractor", .shapes = featurePickShapes},
        {.names = "ml.Scaler ml.Normalizer",
         .shapes = sameShape,
         .type = always<DataType::Float32>},
        {.names = "ml.TreeEnsemble", .shapes = regressionShapes},
        {.names = "ml.TreeEnsembleRegressor ml.LinearRegressor",
         .shapes = regressionShapes,
         .type = always<DataType::Float32>},
        {.names = "custom.TFLite_Detection_PostProcess", .shapes = detectionShapes},
    };
}

}  // namespace fitscope::ops
