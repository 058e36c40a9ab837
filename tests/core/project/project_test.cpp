#include "core/project/project.hpp"

#include <gmock/gmock.h>

#include "core/base/text.hpp"
#include "core/boards/boards.hpp"
#include "tests/support/places.hpp"

namespace fitscope {
namespace {

using ::testing::HasSubstr;

std::string versionOneText() {
    return test::readBytes(test::projectFile("tests/data/project_v1.fitscope"));
}

// No setting has its default.
Project fullProject(const test::ScratchFolder& folder) {
    Target target = targetOf(builtInBoards().front());
    target.budgets = {.fast = 1001, .slow = 0};
    target.runtime = "arena";
    target.marginPercent = 7.5;
    const Settings settings{
        .target = target,
        .options = {Objective::Traffic, 0.1, true, true, true},
        .inputShapes = {{"input:0", {1, 8, 8, 3}}, {"gain", {}}},
        .whatIf = {true, true, Crop{32, 48}, 0.35, {{0, 2}, {7, 7}}, true, 2, 0.25, true, true}};
    const std::string model = folder.write("modèle 模型.onnx", "");
    const Settings base{.target = {.runtime = "tflm", .budgets = {kMiB}},
                        .inputShapes = {{"", {1, 4}}}};
    return {.request = {{{model, base}, {model, settings}}},
            .hashes = {std::string(64, 'a')},
            .notes = "Line one\n\"two\" \\ ✓",
            .log = "\x1b[31merror\r\n"};
}

TEST(Project, EverySettingSurvivesSaving) {
    const test::ScratchFolder folder;
    const Project project = fullProject(folder);
    ASSERT_TRUE(writeProject(folder.path("p.fitscope"), project));
    EXPECT_EQ(readProject(folder.path("p.fitscope")).value(), project);
}

TEST(Project, MovesTogetherWithItsModels) {
    const test::ScratchFolder folder;
    std::filesystem::create_directories(folder.path("old/projects"));
    const Project project{.request = Request::of({folder.write("old/a.onnx", ""),
                                                  folder.write("old/projects/b.onnx", "")})};
    ASSERT_TRUE(writeProject(folder.path("old/projects/p.fitscope"), project));
    std::filesystem::rename(folder.path("old"), folder.path("new"));
    EXPECT_THAT(
        readProject(folder.path("new/projects/p.fitscope")).value().request.models(),
        ::testing::ElementsAre(folder.path("new/a.onnx"), folder.path("new/projects/b.onnx")));
}

TEST(Project, FindsItsModelThroughALinkedFolder) {
    const test::ScratchFolder folder;
    std::filesystem::create_directories(folder.path("deep/down"));
    std::filesystem::create_directory_symlink(folder.path("deep/down"), folder.path("link"));
    const std::string model = folder.write("a.onnx", "");
    ASSERT_TRUE(writeProject(folder.path("link/p.fitscope"), {.request = Request::of({model})}));
    for (const char* path : {"link/p.fitscope", "deep/down/p.fitscope"}) {
        EXPECT_TRUE(
            isSameFile(readProject(folder.path(path)).value().request.models().at(0), model));
    }
}

TEST(Project, ReadsVersionOne) {
    const Project project =
        readProject(test::projectFile("tests/data/project_v1.fitscope")).value();
    const Settings& settings = project.request.settings();
    EXPECT_TRUE(isSameFile(project.request.models().at(0), test::sampleModel("unet320_f32")));
    EXPECT_EQ(settings.target.board.value_or(Board()).name, "Camera, revision B");
    EXPECT_EQ(settings.target.budgets, (Budgets{256 * kKiB, 8 * kMiB, std::nullopt}));
    EXPECT_EQ(settings.target.marginPercent, 12.5);
    EXPECT_EQ(settings.options, (PlanOptions{Objective::Traffic, 25, true, true, false}));
    EXPECT_EQ(settings.whatIf,
              (WhatIf{.asInt8 = true, .width = 0.5, .widthOps = {{0, 2}, {26, 29}}}));
    EXPECT_EQ(settings.inputShapes.at(0).shape, (Shape{1, 3, 160, 160}));
    EXPECT_TRUE(project.request.comparesSettings());
    EXPECT_EQ(project.request.variants.front().settings,
              (Settings{settings.target, settings.options}));
    EXPECT_EQ(project.hashes.size(), 1U);
    EXPECT_EQ(project.notes, "For the review.\nGröße first.");
}

TEST(Project, ReadsVersionTwo) {
    const Request request =
        readProject(test::projectFile("tests/data/project_v2.fitscope")).value().request;
    ASSERT_TRUE(request.comparesSettings());
    EXPECT_EQ(request.variants.front().settings,
              (Settings{{.runtime = "tflm", .budgets = {512 * kKiB, 0}}}));
    EXPECT_EQ(request.settings(), (Settings{{.budgets = {256 * kKiB, 0}}, {.streamInput = true}}));
}

TEST(Project, ReadsTheSameWithAByteOrderMarkAndWindowsLines) {
    const test::ScratchFolder folder;
    const std::string text = versionOneText();
    const std::string windows = "\xEF\xBB\xBF" + replaceAll(text, "\n", "\r\n");
    EXPECT_EQ(readProject(folder.write("a.fitscope", text)).value(),
              readProject(folder.write("b.fitscope", windows)).value());
}

TEST(Project, RefusesEachFaultByName) {
    struct Fault {
        std::string from;
        std::string to;
        std::string mention;
    };
    const std::vector<Fault> faults = {
        {R"("version": 1)", R"("version": 3, "future": 1)", "newer fitscope"},
        {"fitscope-project", "fitscope-board", "fitscope-project"},
        {"margin_percent", "margin", "margin_percent"},
        {"12.5", "100", "margin_percent"},
        {"262144", "-1", "fast_bytes"},
        {R"("tiled")", R"("quick")", "quick"},
        {R"("traffic")", R"("speed")", "objective"},
        {"[1, 3, 160, 160]", "[1, 0]", "shape"},
        {"[26, 29]", "[29, 26]", "width_ops"},
        {R"("crop": null)", R"("crop": [4])", "crop"},
        {R"("width": 0.5)", R"("width": 0)", "width"},
        {R"("xip": true)", R"("xip": "yes")", "xip"},
        {R"("sha256": ")", R"("sha256": "z)", "sha256"},
        {"../../resources/samples/unet320_f32.onnx", "", "path"},
    };
    const test::ScratchFolder folder;
    for (const Fault& fault : faults) {
        const std::string text = replaceAll(versionOneText(), fault.from, fault.to);
        const Result<Project> project = readProject(folder.write("bad.fitscope", text));
        ASSERT_FALSE(project) << fault.to;
        EXPECT_THAT(project.error().cause, HasSubstr(fault.mention));
        EXPECT_THAT(project.error().file, HasSubstr("bad.fitscope"));
    }
}

TEST(Project, RefusesEveryTruncation) {
    const test::ScratchFolder folder;
    const std::string text = versionOneText();
    for (std::size_t length = 0; length < text.rfind('}'); length += 7) {
        EXPECT_FALSE(readProject(folder.write("cut.fitscope", text.substr(0, length)))) << length;
    }
}

TEST(Project, AFailedSaveLeavesTheOldFile) {
    const test::ScratchFolder folder;
    const Project project = fullProject(folder);
    const std::string path = folder.write("p.fitscope", "old");
    std::filesystem::permissions(path, std::filesystem::perms::owner_read);
    EXPECT_FALSE(writeProject(path, project));
    EXPECT_EQ(test::readBytes(path), "old");
    EXPECT_FALSE(writeProject(project.request.models().front(), project));
    EXPECT_EQ(test::readBytes(project.request.models().front()), "");
}

}  // namespace
}  // namespace fitscope
