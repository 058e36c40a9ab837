#include "core/boards/boards.hpp"

#include <gmock/gmock.h>

#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "core/runtimes/registry.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

using testing::HasSubstr;

Result<Board> readBoardText(const std::string& text) {
    return readBoardFile(ScratchFolder().write("board.json", text));
}

std::string refusalOfEdit(const std::string& file, std::string_view from, std::string_view to) {
    const Result<Board> board = readBoardText(replaceAll(readBytes(projectFile(file)), from, to));
    return board ? "it was read" : board.error().message();
}

TEST(Target, MarginRoundsAgainstTheModel) {
    const Target target{.budgets = {.fast = 1000, .flash = 999}, .marginPercent = 10};
    EXPECT_EQ(target.usable(), (Budgets{.fast = 900, .flash = 899}));
    EXPECT_EQ(target.budgetFor(900), 1000);
    EXPECT_EQ(target.budgetFor(901), 1002);
    EXPECT_EQ(Target().budgetFor(123), 123);
}

TEST(Target, RuntimeNamesReadBack) {
    for (const std::string& runtime : runtimeNames()) {
        EXPECT_EQ(parseRuntime(runtime).value(), runtime);
    }
    EXPECT_EQ(parseRuntime("Neural_ART").value(), "neural-art");
    EXPECT_THAT(parseRuntime("tflite").error().cause, HasSubstr("tflm"));
}

TEST(Boards, EachPresetIsFoundAndOffersNoMoreThanItsPools) {
    ASSERT_FALSE(builtInBoards().empty());
    for (const Board& board : builtInBoards()) {
        EXPECT_EQ(findBoard(capitalised(board.id)).value(), board);
        EXPECT_LE(board.budgets.fast.value_or(kUnlimited), totalOf(board.pools, PoolKind::Fast));
        EXPECT_LE(board.budgets.slow.value_or(kUnlimited), totalOf(board.pools, PoolKind::Slow));
        EXPECT_LE(board.budgets.flash.value_or(kUnlimited), totalOf(board.pools, PoolKind::Flash));
        EXPECT_FALSE(board.note.empty() || board.source.empty()) << board.id;
    }
}

TEST(Boards, AMisspeltBoardGetsASuggestionAndAMissingFileDoesNot) {
    EXPECT_THAT(findBoard("stm32n6570dk").error().hint, HasSubstr("stm32n6570-dk"));
    EXPECT_THAT(findBoard("teensy-4.2").error().hint, HasSubstr("teensy-4.1"));
    EXPECT_EQ(findBoard("absent.mpool").error().message(), "absent.mpool: there is no such file");
}

TEST(BoardFile, VersionOneStaysReadable) {
    const Board board = findBoard(projectFile("tests/data/board_v1.json")).value();
    EXPECT_EQ(board.name, "Camera node, revision B");
    EXPECT_EQ(board.runtime, "tflm");
    EXPECT_EQ(board.budgets, (Budgets{320 * kKiB, 0, 1536 * kKiB}));
    EXPECT_EQ(board.pools.at(0), (Pool{"SRAM", 384 * kKiB, PoolKind::Fast, 0x20000000}));
}

TEST(BoardFile, WhatIsWrittenReadsBack) {
    const ScratchFolder folder;
    Board board = readBoardFile(projectFile("tests/data/two_runs.mpool")).value();
    board.name = "Prüfstand \"7\"";
    board.budgets.slow.reset();
    board.path = folder.path("mine.json");
    ASSERT_TRUE(writeBoardFile(board.path, board));
    EXPECT_EQ(readBoardFile(board.path).value(), board);
    EXPECT_FALSE(writeBoardFile(folder.path("mine.mpool"), board));
}

TEST(BoardFile, FaultsAreNamed) {
    const std::string file = "tests/data/board_v1.json";
    EXPECT_THAT(refusalOfEdit(file, "\"version\": 1", "\"version\": 3"), HasSubstr("newer"));
    EXPECT_THAT(refusalOfEdit(file, "slow_bytes", "slow_byte"), HasSubstr("\"slow_bytes\"?"));
    EXPECT_THAT(refusalOfEdit(file, "1572864", "-1"), HasSubstr("flash_bytes"));
    EXPECT_THAT(refusalOfEdit(file, "\"other\"", "\"tcm\""), HasSubstr("tcm"));
    EXPECT_THAT(refusalOfEdit(file, "fitscope-board", "x"), HasSubstr("board.json: it lacks"));
}

TEST(Mpool, PoolsAreToldApartByRightsAndLatency) {
    const Board board = findBoard(projectFile("tests/data/two_runs.mpool")).value();
    EXPECT_EQ(board.runtime, "neural-art");
    EXPECT_EQ(board.budgets, (Budgets{448 * kKiB * 3, 8 * kMiB, 60 * kMiB}));
    ASSERT_EQ(board.pools.size(), 5U);
    EXPECT_EQ(board.pools[1], (Pool{"bankB", 448 * kKiB, PoolKind::Fast, 0x34270000}));
}

TEST(Mpool, TheCompilersOwnCopyIsRead) {
    const Result<Board> board = readBoardText(R"({"memory": {"mempools": [
        {"name": "ec params pool", "prop": {"rights": "ACC_READ"}, "offset": {},
         "size": {"value": "9223372036854775776"}},
        {"name": "npuRAM3", "prop": {"rights": "ACC_WRITE", "constantsPreferred": false},
         "offset": {"value": "854016", "magnitude": "KBYTES"},
         "size": {"value": 448, "magnitude": "KBYTES"}}]}})");
    EXPECT_EQ(board.value().budgets, (Budgets{448 * kKiB, 0, 0}));
    EXPECT_EQ(board.value().pools.at(0).address, 0x34200000);
}

TEST(Mpool, FaultsAreNamed) {
    const std::string file = "tests/data/two_runs.mpool";
    EXPECT_THAT(refusalOfEdit(file, "\"memory\"", "// mine\n\"memory\""), HasSubstr("comments"));
    EXPECT_THAT(refusalOfEdit(file, "MBYTES", "MB"), HasSubstr("\"external\""));
    EXPECT_THAT(refusalOfEdit(file, "\"60\"", "\"0.5\""), HasSubstr("whole number"));
    EXPECT_THAT(readBoardText(R"({"Profiles": {"a": {"memory_pool": "x"}}} // c)").error().cause,
                HasSubstr("profile"));
}

TEST(Mpool, RealFilesGiveTheirExpectedBudgets) {
    const std::optional<std::string> folder = sharedFile("boards/mpool");
    if (!folder) {
        GTEST_SKIP() << "no real .mpool files are beside the checkout";
    }
    const Json files = parseJson(readBytes(*folder + "/expected.json"));
    for (const auto& [name, expected] : files.items()) {
        EXPECT_EQ(readBoardFile(*folder + "/" + name).value().budgets,
                  (Budgets{sizeField(expected, "fast_bytes"), sizeField(expected, "slow_bytes"),
                           sizeField(expected, "flash_bytes")}));
    }
}

}  // namespace
}  // namespace fitscope::test
