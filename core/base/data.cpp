#include "core/base/data.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/lines.h"
#include "core/base/phrase.h"

#include <nlohmann/json.hpp>

#include <set>

namespace kshelf {
namespace {

using Json = nlohmann::ordered_json;

struct TooDeep {};

Data fromJson(const Json& json) {
    if (json.is_boolean())
        return json.get<bool>();
    if (json.is_number_integer())
        return json.get<long long>();
    if (json.is_number())
        return Data::real(json.get<double>());
    if (json.is_string())
        return json.get<std::string>();
    if (json.is_null())
        return {};
    Data result = json.is_array() ? Data::list() : Data::object();
    for (const auto& member : json.items()) {
        if (json.is_array())
            result.add(fromJson(member.value()));
        else
            result.set(member.key(), fromJson(member.value()));
    }
    return result;
}

Json asJson(const Data& data) {
    Json json;
    switch (data.type()) {
    case Data::Type::Null:
        break;
    case Data::Type::Boolean:
        return data.isTrue();
    case Data::Type::Integer:
        return data.integer().value_or(0);
    case Data::Type::Real:
        return data.realValue();
    case Data::Type::Text:
        return data.text();
    case Data::Type::List:
        json = Json::array();
        for (const Data& item : data.items())
            json.push_back(asJson(item));
        break;
    case Data::Type::Object:
        json = Json::object();
        for (std::size_t i = 0; i < data.keys().size(); ++i)
            json[data.keys()[i]] = asJson(data.items()[i]);
        break;
    }
    return json;
}

/// The library's message without its error number and position.
std::string causeOf(const Json::exception& error) {
    const std::string message = error.what();
    const auto dash = message.find(" - ");
    return shorten(dash == std::string::npos ? message.substr(message.find(' ') + 1) : message.substr(dash + 3), 160);
}

} // namespace

Data::Data(bool value) : m_type(Type::Boolean), m_integer(value ? 1 : 0) {}

Data::Data(long long value) : m_type(Type::Integer), m_integer(value) {}

Data::Data(std::string value) : m_type(Type::Text), m_text(std::move(value)) {}

Data::Data(const Strings& values) : m_type(Type::List), m_items(values.begin(), values.end()) {}

Data Data::real(double value) {
    Data data;
    data.m_type = Type::Real;
    data.m_real = value;
    return data;
}

Data Data::list() {
    return Strings();
}

Data Data::object() {
    Data data;
    data.m_type = Type::Object;
    return data;
}

Data Data::textOrNull(const std::string& value) {
    return value.empty() ? Data() : Data(value);
}

Result<Data> Data::parse(std::string_view json, const std::string& path, Repeats repeats) {
    std::vector<std::set<std::string>> keys; // of each open object
    std::optional<std::string> repeated;
    const auto guard = [&](int depth, Json::parse_event_t event, Json& parsed) {
        if (depth > limits::jsonDepth)
            throw TooDeep();
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
            repeated = parsed.get<std::string>();
        return true;
    };
    try {
        const Json parsed = Json::parse(json, guard);
        if (repeated && repeats == Repeats::Refused)
            return badInput(phrase("has the key \"{}\" twice", *repeated), path);
        return fromJson(parsed);
    } catch (const TooDeep&) {
        return badInput(phrase("is nested deeper than the limit of {} levels", limits::jsonDepth), path);
    } catch (const Json::parse_error& error) {
        return badInput(phrase("is not valid JSON: {}", causeOf(error)), path,
                        LineIndex(json).lineAt(error.byte > 0 ? error.byte - 1 : 0));
    } catch (const Json::exception& error) {
        return badInput(phrase("is not valid JSON: {}", causeOf(error)), path);
    }
}

Data Data::builtIn(const std::string& name) {
    return parse(resourceText("data/" + name), name).value();
}

std::string Data::toJson() const {
    // printable() writes \uXXXX, which means the same inside a JSON string.
    return printable(asJson(*this).dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

std::optional<long long> Data::integer() const {
    return m_type == Type::Integer ? std::optional(m_integer) : std::nullopt;
}

Strings Data::texts() const {
    Strings result;
    for (const Data& item : m_items) {
        if (item.m_type == Type::Text)
            result.push_back(item.m_text);
    }
    return result;
}

const Data& Data::operator[](std::string_view key) const {
    static const Data missing;
    const auto found = std::find(m_keys.begin(), m_keys.end(), key);
    return found == m_keys.end() ? missing : m_items[found - m_keys.begin()];
}

Data& Data::add(Data item) {
    m_items.push_back(std::move(item));
    return *this;
}

Data& Data::set(const std::string& key, Data value) {
    const auto found = std::find(m_keys.begin(), m_keys.end(), key);
    if (found != m_keys.end()) {
        m_items[found - m_keys.begin()] = std::move(value);
        return *this;
    }
    m_keys.push_back(key);
    return add(std::move(value));
}

} // namespace kshelf
