#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <optional>

namespace kshelf {

/// A JSON value. It keeps nlohmann/json, which is slow to compile, in one source file.
/// Reading is lenient: a missing key or a wrong type gives a null value, never an exception.
class Data final {
public:
    enum class Type { Null, Boolean, Integer, Real, Text, List, Object };
    /// What to make of a key that an object has twice.
    enum class Repeats { LastWins, Refused };

    Data() = default;
    Data(bool value);
    Data(int value) : Data(static_cast<long long>(value)) {}
    Data(std::size_t value) : Data(static_cast<long long>(value)) {}
    Data(long long value);
    Data(std::string value);
    Data(const char* value) : Data(std::string(value)) {}
    Data(const Strings& values);
    static Data real(double value);
    static Data list();
    static Data object();
    /// Null for the empty string.
    static Data textOrNull(const std::string& value);

    /// `path` names the file in the error, which has the line of a syntax error.
    static Result<Data> parse(std::string_view json, const std::string& path, Repeats repeats = Repeats::LastWins);
    /// A table in `resources/data`.
    static Data builtIn(const std::string& name);
    /// Indented JSON with a final line end. Characters that could steer a terminal are escaped.
    std::string toJson() const;

    Type type() const { return m_type; }
    bool isTrue() const { return m_type == Type::Boolean && m_integer != 0; }
    std::optional<long long> integer() const;
    double realValue() const { return m_real; }
    const std::string& text() const { return m_text; }
    /// The items of a list, or the values of an object in their order.
    const std::vector<Data>& items() const { return m_items; }
    const Strings& keys() const { return m_keys; }
    /// The items that are text.
    Strings texts() const;
    const Data& operator[](std::string_view key) const;

    Data& add(Data item);
    Data& set(const std::string& key, Data value);

private:
    Type m_type = Type::Null;
    long long m_integer = 0;
    double m_real = 0;
    std::string m_text;
    Strings m_keys;
    std::vector<Data> m_items;
};

} // namespace kshelf
