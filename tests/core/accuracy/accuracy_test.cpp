#include "core/accuracy/accuracy.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "core/accuracy/blame.hpp"
#include "core/base/cancel.hpp"
#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "core/import/elements.hpp"
#include "core/report/comparison_topics.hpp"
#include "tests/support/analyses.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Measuring : public ::testing::Test {
protected:
    static std::string sample(const std::string& name) {
        return projectFile("resources/samples/" + name);
    }

    static Result<AccuracyPtr> measure(const std::string& a, const std::string& b,
                                       const AccuracyRequest& inputs,
                                       const Progress& progress = {}) {
        return measureAccuracy({Analyzer::open(a).value(), Analyzer::open(b).value()},
                               Request::of({a, b}), inputs, progress);
    }

    static Result<AccuracyPtr> measureDigits(
        const AccuracyRequest& inputs, const std::string& twin = sample("digits_int8.tflite")) {
        return measure(sample("digits_f32.tflite"), twin, inputs);
    }

    static Judgement judgementOf(const std::string& twin) {
        return judgeAccuracy(*measureDigits({{sample("digits_test.npz")}}, twin).value(),
                             analyzed(*Analyzer::open(twin).value(), {})->network());
    }

    static std::string refusalOf(const AccuracyRequest& inputs) {
        const Result<AccuracyPtr> measured = measureDigits(inputs);
        return measured ? "accepted" : measured.error().message();
    }

    ScratchFolder folder;
    Array images = readNpy(sample("digits_test.npz/images")).value();
};

// The figures are those of TensorFlow Lite 2.19's QuantizationDebugger.
TEST_F(Measuring, AHealthyTwinHasTheDebuggersFigures) {
    const AccuracyPtr accuracy = measureDigits({{sample("digits_test.npz")}}).value();
    EXPECT_EQ(accuracy->inputs, 128);
    EXPECT_THAT(accuracy->correct, ElementsAre(128, 128));
    EXPECT_NEAR(accuracy->outputDb, 39.51, 0.05);
    const LayerError& branch = accuracy->layers.at(4);
    EXPECT_NEAR(branch.cumulativeDb, 34.77, 0.05);
    EXPECT_NEAR(branch.roundingDb.value(), 35.54, 0.05);
    EXPECT_EQ(branch.levels, 236);
    EXPECT_EQ(judgementOf(sample("digits_int8.tflite")).health, Health::Healthy);
}

TEST_F(Measuring, EachKindOfDamageIsBlamedOnItsCause) {
    const Judgement outlier = judgementOf(projectFile("tests/data/tflite/digits_outlier.tflite"));
    ASSERT_EQ(outlier.blames.size(), 1U);
    EXPECT_EQ(outlier.blames[0].kind, BlameKind::WideRange);
    EXPECT_THAT(outlier.blames[0].text,
                AllOf(HasSubstr("operator 3"), HasSubstr("uses 5 of its 256 levels")));

    const Judgement dim = judgementOf(projectFile("tests/data/tflite/digits_dim.tflite"));
    ASSERT_EQ(dim.blames.size(), 1U);
    EXPECT_EQ(dim.blames[0].kind, BlameKind::Calibration);
    EXPECT_EQ(dim.health, Health::Damaged);
}

TEST_F(Measuring, TheOraclesFiguresHoldInBothFormatsAndAcrossThem) {
    const std::optional<std::string> shared = sharedFile("accuracy");
    if (!shared) {
        GTEST_SKIP() << "the shared cases are absent";
    }
    const Json twins = parseJson(readBytes(*shared + "/expected.json"))["twins"];
    for (const auto& [name, twin] : twins.items()) {
        for (const char* reference : {"/digits_f32.onnx", "/digits_f32.tflite"}) {
            const AccuracyPtr accuracy =
                measure(*shared + reference, *shared + "/" + name,
                        {{*shared + "/inputs_nchw.npy"}, *shared + "/labels.npy"})
                    .value();
            EXPECT_NEAR(accuracy->outputDb, twin["layers"].back()["cumulative_db"].get<double>(),
                        0.3)
                << name;
            EXPECT_NEAR(accuracy->layers.at(3).clipped.value(),
                        twin["layers"][3]["clipped"].get<double>(), 1e-4)
                << name;
        }
    }
}

TEST_F(Measuring, EveryWayOfSavingAnArrayGivesTheSameResult) {
    const std::int64_t each = elementCount(images.shape) / 128;
    Array odd{images.shape, DataType::Float64, {}};  // In Fortran order, and big-endian.
    for (std::int64_t at = 0; at < elementCount(images.shape); ++at) {
        const std::int64_t pixel = at / 128;
        const double value = elementAt(images.bytes, images.type,
                                       (at % 128 * each) + (pixel % 24 * 24) + (pixel / 24));
        std::string bytes;
        appendLittleEndian(bytes, std::bit_cast<std::uint64_t>(value), 64);
        odd.bytes.append(bytes.rbegin(), bytes.rend());
    }
    std::string saved = npyBytes(odd);
    saved.replace(saved.find("<f8"), 3, ">f8").replace(saved.find("False"), 5, "True ");
    const std::string path = folder.write("odd.npy", saved);
    EXPECT_EQ(measureDigits({{path}}).value()->outputDb,
              measureDigits({{sample("digits_test.npz")}}).value()->outputDb);
    const Array some = ArrayFile::open(path).value().read({5, 7}).value();
    EXPECT_EQ(elementAt(some.bytes, some.type, each + 300),
              elementAt(images.bytes, images.type, (6 * each) + 300));
}

TEST_F(Measuring, AFolderForEachClassLabelsItsImagesAndAFewProveNothing) {
    for (const char* name : {"set/3/a.png", "set/7/b.PNG", "set/7/.hidden.png"}) {
        std::filesystem::create_directories(std::filesystem::path(folder.path(name)).parent_path());
        folder.write(name, readBytes(sample("digit.png")));
    }
    const AccuracyPtr accuracy = measureDigits({{folder.path("set")}}).value();
    EXPECT_EQ(accuracy->inputs, 2);
    EXPECT_TRUE(accuracy->correct[0].has_value());
    EXPECT_THAT(accuracy->how.front(), HasSubstr("Black is 0 and white is 1"));
    EXPECT_EQ(judgeAccuracy(*accuracy, {}).health, Health::Unproven);
}

TEST_F(Measuring, BadInputsNameTheirCause) {
    const auto saved = [&](const Array& array) { return folder.write("bad.npy", npyBytes(array)); };
    EXPECT_THAT(refusalOf({{saved({{128, 12, 48}, images.type, images.bytes})}}),
                AllOf(HasSubstr("128x12x48"), HasSubstr("1x24x24x1")));
    EXPECT_THAT(refusalOf({{saved({images.shape, DataType::Int32, images.bytes})}}),
                HasSubstr("int32, which neither model takes"));
    EXPECT_THAT(refusalOf({{saved({images.shape, images.type,
                                   images.bytes.substr(4) + std::string(4, '\xFF')})}}),
                HasSubstr("input 127 holds a value"));
    EXPECT_THAT(refusalOf({{sample("digits_test.npz")}, saved({{3}, DataType::Int8, "abc"})}),
                HasSubstr("128 inputs to label"));
    EXPECT_THAT(refusalOf({{sample("digits_test.npz")},
                           saved({{128}, DataType::Int8, std::string(128, 10)})}),
                HasSubstr("classes are 0 to 9"));
    std::string archive = readBytes(sample("digits_test.npz"));
    archive[archive.size() / 2] ^= 1;
    EXPECT_THAT(refusalOf({{folder.write("bad.npz", archive)}}), HasSubstr("bad.npz"));
    EXPECT_THAT(refusalOf({{folder.path()}}), HasSubstr("PNG or JPEG"));
    EXPECT_THAT(measure(sample("unet320_f32.onnx"), sample("unet320_int8.onnx"), {{folder.path()}})
                    .error()
                    .cause,
                HasSubstr("weights"));
}

TEST_F(Measuring, AMaskGetsPicturesAndAWrongLayoutIsNamed) {
    const std::string model = sample("unet_small_int8.onnx");
    const AccuracyPtr accuracy = measure(model, folder.write("copy.onnx", readBytes(model)),
                                         {{sample("unet_small_input.npy")}})
                                     .value();
    EXPECT_EQ(accuracy->outputDb, kExactDb);
    EXPECT_EQ(accuracy->pictures.value().pixels[0], accuracy->pictures.value().pixels[1]);

    Array last = readNpy(sample("unet_small_input.npy")).value();
    std::rotate(last.shape.begin() + 1, last.shape.begin() + 2, last.shape.end());
    EXPECT_THAT(
        measure(model, folder.path("copy.onnx"), {{folder.write("last.npy", npyBytes(last))}})
            .error()
            .hint,
        HasSubstr("layout"));
}

TEST_F(Measuring, ItTellsItsProgressAndStopsWhenAsked) {
    std::stop_source source;
    const Progress progress{source.get_token(), [&](int done, int total) {
                                if (2 * done > total) {
                                    source.request_stop();
                                }
                            }};
    EXPECT_THROW(std::ignore = measure(sample("digits_f32.tflite"), sample("digits_int8.tflite"),
                                       {{sample("digits_test.npz")}}, progress),
                 Cancelled);
}

TEST_F(Measuring, TheChoiceFollowsTheFitAndThenTheHealth) {
    const auto choice = [](const std::string& twin, Bytes fast, bool measured) {
        const auto under = [&](const std::string& path) {
            return analyzed(*Analyzer::open(path).value(), withBudgets({fast, 0}, "arena"));
        };
        return chooseVariant(*under(sample("digits_f32.tflite")), *under(twin),
                             measured
                                 ? measureDigits({{sample("digits_test.npz")}}, twin).value().get()
                                 : nullptr)
            .variant;
    };
    const std::string healthy = sample("digits_int8.tflite");
    const std::string dim = projectFile("tests/data/tflite/digits_dim.tflite");
    EXPECT_EQ(choice(healthy, kMiB, true), 1);
    EXPECT_EQ(choice(healthy, kMiB, false), 0);
    EXPECT_EQ(choice(dim, kMiB, true), 0);
    EXPECT_EQ(choice(healthy, 16 * kKiB, false), 1);
    EXPECT_EQ(choice(dim, 16 * kKiB, true), std::nullopt);
    EXPECT_EQ(choice(healthy, kKiB, true), std::nullopt);
}

}  // namespace
}  // namespace fitscope::test
