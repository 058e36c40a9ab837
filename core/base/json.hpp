#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "core/base/arithmetic.hpp"
#include "core/base/ids.hpp"

// Reading the JSON files that users write. Each function rejects what it cannot read, naming the
// field; call them under catchRejection. This header is heavy: keep it out of other headers.
namespace fitscope {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json parseJson(std::string_view text);
[[nodiscard]] std::string dumpJson(const Json& document);

// Null when the field is absent or null.
[[nodiscard]] const Json* findField(const Json& object, const std::string& key);
[[nodiscard]] const Json& objectField(const Json& object, const std::string& key);
// An absent list is empty.
[[nodiscard]] const Json& listField(const Json& object, const std::string& key);
[[nodiscard]] std::string textField(const Json& object, const std::string& key,
                                    const std::optional<std::string>& fallback = std::nullopt);
[[nodiscard]] bool flagField(const Json& object, const std::string& key);
[[nodiscard]] double numberField(const Json& object, const std::string& key, double fallback);
[[nodiscard]] std::int64_t wholeNumber(const Json& value, const std::string& what);
// A number of bytes, or text such as "256K".
[[nodiscard]] std::optional<Bytes> sizeField(const Json& object, const std::string& key);
// Checks "format" and "version", and refuses a newer version than `newest`.
void requireFormat(const Json& document, const std::string& format, int newest);
// A misspelt field would otherwise be read as an absent one.
void requireKnownFields(const Json& object, std::string_view known);

// NOLINTNEXTLINE(readability-identifier-naming): the library's name for it.
inline void to_json(Json& json, OpId op) {
    json = indexOf(op);
}

template <typename T>
[[nodiscard]] Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json(nullptr);
}

}  // namespace fitscope
