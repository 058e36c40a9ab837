#include "core/base/sizes.hpp"

#include <gmock/gmock.h>

namespace fitscope::test {
namespace {

TEST(Sizes, AreReadAsPeopleTypeThem) {
    for (const char* text : {"262144", "256K", "256 kb", "256KiB", "0.25M", ".25 MiB", "0x40000",
                             " 256k ", "256\u00a0KiB", "262144 bytes"}) {
        EXPECT_EQ(parseSize(text).value_or(-1), 256 * kKiB) << text;
    }
}

TEST(Sizes, AFractionOfAByteRoundsDown) {
    EXPECT_EQ(parseSize("2.8M").value(), 2'936'012);
    EXPECT_EQ(parseSize("0.99999999999999999999K").value(), 1023);
}

TEST(Sizes, NonsenseIsRefused) {
    for (const char* text : {"", "K", ".", "lots", "256Q", "1e30M", "-4K", "1.2.3", "0x",
                             "99999999999999999999", "9999999T"}) {
        EXPECT_FALSE(parseSize(text)) << text;
    }
    EXPECT_THAT(parseSize("1,024K").error().cause, ::testing::HasSubstr("ambiguous"));
}

TEST(Sizes, PrintInBinaryUnits) {
    EXPECT_EQ(formatSize(1023), "1023 B");
    EXPECT_EQ(formatSize(38'400), "37.50 KiB");
    EXPECT_EQ(formatSize(3'276'800), "3.13 MiB");
    EXPECT_EQ(formatSize(kMiB - 1), "1.00 MiB");
}

TEST(Sizes, TwoThatWouldPrintAlikeAreExact) {
    EXPECT_EQ(formatSizeBeside(kMiB + 1, kMiB + 2), "1,048,577 bytes");
    EXPECT_EQ(formatSizeBeside(2 * kMiB, kMiB), "2.00 MiB");
}

TEST(Sizes, AnArgumentReadsBackExactly) {
    for (Bytes size = 0; size < 40 * kGiB; size = (size * 3 / 2) + 256) {
        EXPECT_EQ(parseSize(sizeArgument(size)).value(), size);
        EXPECT_EQ(parseSize(sizeArgument(aligned(size, kMiB / 4))).value(),
                  aligned(size, kMiB / 4));
    }
}

TEST(Arithmetic, OverflowIsCaught) {
    EXPECT_EQ(checkedMultiply(Bytes{1} << 40, Bytes{1} << 40), std::nullopt);
    EXPECT_EQ(checkedMultiply(std::numeric_limits<Bytes>::min(), -1), std::nullopt);
    EXPECT_EQ(checkedMultiply(-3, 4), -12);
    EXPECT_EQ(cappedAdd(kUnlimited, kUnlimited), kUnlimited);
    EXPECT_EQ(floorDivide(-3, 2), -2);
    EXPECT_EQ(ceilDivide(-3, 2), -1);
}

}  // namespace
}  // namespace fitscope::test
