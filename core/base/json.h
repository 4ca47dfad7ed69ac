#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <nlohmann/json_fwd.hpp>

#include <optional>

// Reading and writing JSON within the product's limits. Only sources include <nlohmann/json.hpp>, which is slow to
// compile.
namespace kshelf {

using Json = nlohmann::ordered_json;

/// What to make of a key that an object has twice.
enum class RepeatedKeys { LastWins, Refused };

/// `path` names the file in the error, which has the line of a syntax error.
Result<Json> parseJson(std::string_view text, const std::string& path, RepeatedKeys repeats = RepeatedKeys::LastWins);
/// A table in `resources/data`.
Json builtInJson(const std::string& name);
/// Indented, with a final line end. Characters that could steer a terminal are escaped.
std::string formatJson(const Json& json);

/// Null for the empty string.
Json stringOrNull(const std::string& text);
/// The object with further members.
Json merged(Json object, const Json& more);

// For a user's file, where the library's own accessors would throw: a missing key or a wrong type reads as nothing.

const Json& memberOf(const Json& object, std::string_view key);
std::string stringOf(const Json& json);
bool isTrue(const Json& json);
/// To iterate over: the items of a list, or the values of an object.
const Json& itemsOf(const Json& json);
/// The items that are strings.
Strings stringsOf(const Json& list);
std::optional<long long> integerOf(const Json& json);
Strings keysOf(const Json& object);

template <typename... Keys>
const Json& memberOf(const Json& object, std::string_view key, std::string_view inner, const Keys&... more) {
    return memberOf(memberOf(object, key), inner, more...);
}

template <typename... Keys>
std::string stringOf(const Json& object, std::string_view key, const Keys&... more) {
    return stringOf(memberOf(object, key, more...));
}

} // namespace kshelf
