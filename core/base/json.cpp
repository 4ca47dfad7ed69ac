#include "core/base/json.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/lines.h"
#include "core/base/phrase.h"

#include <nlohmann/json.hpp>

#include <set>

namespace kshelf {
namespace {

struct TooDeep {};

/// The library's message without its error number and position.
std::string causeOf(const Json::exception& error) {
    const std::string message = error.what();
    const auto dash = message.find(" - ");
    return shorten(dash == std::string::npos ? message.substr(message.find(' ') + 1) : message.substr(dash + 3), 160);
}

} // namespace

Result<Json> parseJson(std::string_view text, const std::string& path, RepeatedKeys repeats) {
    std::vector<std::set<std::string>> keys; // of each open object
    std::optional<std::string> repeated;
    const auto guard = [&](int depth, Json::parse_event_t event, Json& parsed) {
        if (depth > limits::jsonDepth)
            throw TooDeep();
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key && !keys.back().insert(stringOf(parsed)).second)
            repeated = stringOf(parsed);
        return true;
    };
    try {
        Json parsed = Json::parse(text, guard);
        if (repeated && repeats == RepeatedKeys::Refused)
            return badInput(phrase("has the key \"{}\" twice", *repeated), path);
        return Result<Json>(tl::in_place, std::move(parsed));
    } catch (const TooDeep&) {
        return badInput(phrase("is nested deeper than the limit of {} levels", limits::jsonDepth), path);
    } catch (const Json::parse_error& error) {
        return badInput(phrase("is not valid JSON: {}", causeOf(error)), path,
                        LineIndex(text).lineAt(error.byte > 0 ? error.byte - 1 : 0));
    } catch (const Json::exception& error) {
        return badInput(phrase("is not valid JSON: {}", causeOf(error)), path);
    }
}

Json builtInJson(const std::string& name) {
    return parseJson(resourceText("data/" + name), name).value();
}

std::string formatJson(const Json& json) {
    // printable() writes \uXXXX, which means the same inside a JSON string.
    return printable(json.dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

Json stringOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json merged(Json object, const Json& more) {
    object.update(more);
    return object;
}

const Json& memberOf(const Json& object, std::string_view key) {
    static const Json null;
    const auto found = object.find(key);
    return found != object.end() ? *found : null;
}

std::string stringOf(const Json& json) {
    return json.is_string() ? json.get<std::string>() : std::string();
}

bool isTrue(const Json& json) {
    return json == true;
}

const Json& itemsOf(const Json& json) {
    static const Json none = Json::array();
    return json.is_structured() ? json : none;
}

Strings stringsOf(const Json& list) {
    Strings strings;
    for (const Json& item : itemsOf(list)) {
        if (item.is_string())
            strings.push_back(stringOf(item));
    }
    return strings;
}

std::optional<long long> integerOf(const Json& json) {
    return json.is_number_integer() ? std::optional(json.get<long long>()) : std::nullopt;
}

Strings keysOf(const Json& object) {
    Strings keys;
    for (auto member = object.begin(); object.is_object() && member != object.end(); ++member)
        keys.push_back(member.key());
    return keys;
}

} // namespace kshelf
