#include "core/base/sizes.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

std::optional<Bytes> unitBytes(std::string_view unit) {
    if (unit.empty() || unit == "b" || unit == "byte" || unit == "bytes") {
        return 1;
    }
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    unit.remove_prefix(1);
    if (power == std::string_view::npos || !(unit.empty() || unit == "b" || unit == "ib")) {
        return std::nullopt;
    }
    return Bytes{1} << (10 * (power + 1));
}

// floor(0.digits * unit), without the rounding of floating point.
Bytes fractionOf(std::string_view digits, Bytes unit) {
    Bytes carry = 0;
    for (std::size_t at = digits.size(); at-- > 0;) {
        carry = ((digits[at] - '0') * unit + carry) / 10;
    }
    return carry;
}

template <typename Number, typename... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
    Number value = 0;
    const char* begin = std::to_address(text.begin());
    const char* end = std::to_address(text.end());
    const auto [stop, problem] = std::from_chars(begin, end, value, base...);
    if (problem != std::errc() || stop != end) {
        return std::nullopt;
    }
    return value;
}

}  // namespace

std::optional<std::int64_t> parseInteger(std::string_view text, int base) {
    return parseWhole<std::int64_t>(text, base);
}

std::optional<double> parseDecimal(std::string_view text) {
    const std::optional<double> value = parseWhole<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

Result<Bytes> parseSize(std::string_view text) {
    const std::string lower = lowercase(trimmed(replaceAll(std::string(text), "\u00a0", " ")));
    const std::string_view rest = lower;
    if (rest.find(',') != std::string_view::npos) {
        return badInput("'{}' is ambiguous: a comma could mark thousands or decimals", text);
    }
    const bool hex = rest.starts_with("0x");
    const std::size_t begin = hex ? 2 : 0;
    const std::size_t end = std::min(
        rest.find_first_not_of(hex ? "0123456789abcdef" : "0123456789.", begin), rest.size());
    const std::string_view number = rest.substr(begin, end - begin);
    const std::size_t point = std::min(number.find('.'), number.size());
    const std::string_view fraction = number.substr(std::min(point + 1, number.size()));
    const std::optional<Bytes> unit = unitBytes(trimmed(rest.substr(end)));
    if (!unit || (point == 0 && fraction.empty()) || fraction.find('.') != std::string_view::npos) {
        return badInput("'{}' is not a size such as 262144, 256K or 1.5M", text);
    }
    const auto whole = point == 0 ? 0 : parseInteger(number.substr(0, point), hex ? 16 : 10);
    const auto size = whole ? checkedMultiply(*whole, *unit) : std::nullopt;
    if (!size || *size + fractionOf(fraction, *unit) > limits::kBudgetBytes) {
        return badInput("'{}' is over the limit of {}", text, formatSize(limits::kBudgetBytes));
    }
    return *size + fractionOf(fraction, *unit);
}

namespace {

// `share` of a hundredth is added before the rest is cut off: 0 rounds down, and 1 up.
std::string formatRounded(Bytes size, double share) {
    static constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB", "PiB"};
    if (std::abs(size) < kKiB) {
        return fmt::format("{} B", size);
    }
    Bytes unit = kKiB;
    for (std::size_t index = 0;; ++index, unit *= kKiB) {
        const Bytes added =
            std::min(static_cast<Bytes>(share * static_cast<double>(unit)), unit - 1);
        const std::int64_t hundredths =
            (std::abs(size) / unit * 100) + (((std::abs(size) % unit * 100) + added) / unit);
        if (hundredths < kKiB * 100 || index + 1 == kUnits.size()) {
            return fmt::format("{}{}.{:02} {}", size < 0 ? "-" : "", hundredths / 100,
                               hundredths % 100, kUnits.at(index));
        }
    }
}

}  // namespace

std::string formatSize(Bytes size) {
    return formatRounded(size, 0.5);
}

std::string formatNeed(Bytes size) {
    return formatRounded(size, 1);
}

std::string formatRoom(Bytes size) {
    return formatRounded(size, 0);
}

std::string formatSize(const std::optional<Bytes>& size, std::string_view absent) {
    return size ? formatSize(*size) : std::string(absent);
}

std::string formatSizeBeside(Bytes size, Bytes other) {
    const std::string text = formatNeed(size);
    return size != other && text == formatNeed(other) ? formatExactSize(size) : text;
}

std::string formatExactSize(Bytes size) {
    return formatCount(size) + (size == 1 ? " byte" : " bytes");
}

std::string sizeArgument(Bytes size) {
    for (const auto& [unit, letter] : {std::pair{kGiB, 'G'}, {kMiB, 'M'}, {kKiB, 'K'}}) {
        if (size >= unit && size % (unit / 4) == 0) {
            return fmt::format("{}{}", ratioOf(size, unit), letter);
        }
    }
    return std::to_string(size);
}

std::string formatCount(std::int64_t count) {
    std::string digits = std::to_string(count);
    for (int at = countOf(digits) - 3; at > (count < 0 ? 1 : 0); at -= 3) {
        digits.insert(at, ",");
    }
    return digits;
}

std::string formatMagnitude(std::int64_t count) {
    for (const auto& [unit, letter] :
         {std::pair{1'000'000'000, 'G'}, {1'000'000, 'M'}, {1000, 'k'}}) {
        if (count >= unit) {
            return fmt::format("{:.1f} {}", ratioOf(count, unit), letter);
        }
    }
    return std::to_string(count);
}

std::string formatShare(double share) {
    const double percent = 100 * share;
    const bool nearAnEnd = std::abs(percent) < 9.95 || std::abs(percent - 100) < 1;
    return fmt::format("{:.{}f}%", percent, nearAnEnd && percent != std::round(percent) ? 1 : 0);
}

}  // namespace fitscope
