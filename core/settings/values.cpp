#include "core/settings/values.hpp"

#include "core/base/encoding.hpp"
#include "core/base/limits.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"

namespace fitscope {
namespace {

bool isKeyword(std::string_view text, std::string_view keyword) {
    return lowercase(trimmed(text)) == keyword;
}

std::string_view withoutBrackets(std::string_view text) {
    const bool bracketed = (text.starts_with('[') && text.ends_with(']')) ||
                           (text.starts_with('(') && text.ends_with(')'));
    return bracketed ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

Result<Shape> parseShape(std::string_view text) {
    std::string axes = lowercase(withoutBrackets(trimmed(text)));
    if (axes == "scalar") {
        return Shape();
    }
    axes = replaceAll(replaceAll(axes, "×", "x"), ",", "x");
    Shape shape;
    for (const std::string_view axis : split(axes, mentions(axes, "x") ? 'x' : ' ')) {
        const std::optional<std::int64_t> size = parseInteger(trimmed(axis));
        if (!size) {
            return badInput("'{}' is not a shape such as 1x3x160x160", shortened(text));
        }
        if (*size < 1 || *size > limits::kTensorBytes) {
            return badInput("each axis of '{}' must be from 1 to {}", shortened(text),
                            formatCount(limits::kTensorBytes));
        }
        shape.push_back(*size);
    }
    if (countOf(shape) > limits::kRank) {
        return badInput("a shape has at most {} axes", limits::kRank);
    }
    return shape;
}

Result<InputShape> parseInputShape(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const bool named = colon != std::string_view::npos;
    return parseShape(named ? text.substr(colon + 1) : text).map([&](const Shape& shape) {
        return InputShape{std::string(named ? text.substr(0, colon) : ""), shape};
    });
}

Result<std::optional<Bytes>> parseBudget(std::string_view text) {
    if (isKeyword(text, "any")) {
        return std::optional<Bytes>();
    }
    return parseSize(text).map([](Bytes size) { return std::optional(size); });
}

Result<std::optional<Crop>> parseCrop(std::string_view text) {
    if (isKeyword(text, "none")) {
        return std::optional<Crop>();
    }
    const Result<Shape> sides = parseShape(text);
    if (!sides || sides->empty() || sides->size() > 2) {
        return badInput("'{}' is not a height and a width such as 96x128", shortened(text));
    }
    return std::optional(Crop{sides->front(), sides->back()});
}

Result<std::vector<OpRange>> parseOpRanges(std::string_view text) {
    std::vector<OpRange> ranges;
    if (isKeyword(text, "all")) {
        return ranges;
    }
    for (const std::string_view part : split(text, ',')) {
        const std::vector<std::string_view> ends = split(part, '-');
        const Result<int> first = parseCount(ends.front());
        const Result<int> last = parseCount(ends.back());
        if (ends.size() > 2 || !first || !last || *last < *first) {
            return badInput("'{}' is not a list of operators such as 0-2,26-29", shortened(text));
        }
        ranges.emplace_back(*first, *last);
    }
    return ranges;
}

Result<double> parseNumber(std::string_view text) {
    if (const std::optional<double> number = parseDecimal(trimmed(text))) {
        return *number;
    }
    return badInput("'{}' is not a number such as 10 or 0.75", shortened(text));
}

Result<double> parsePercent(std::string_view text) {
    text = trimmed(text);
    return parseNumber(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
}

Result<int> parseCount(std::string_view text) {
    const std::optional<std::int64_t> count = parseInteger(trimmed(text));
    if (!count || *count < 0 || *count > limits::kRecords) {
        return badInput("'{}' is not a whole number from 0 to {}", shortened(text),
                        formatCount(limits::kRecords));
    }
    return static_cast<int>(*count);
}

}  // namespace fitscope
