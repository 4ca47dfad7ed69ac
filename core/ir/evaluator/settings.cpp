#include "core/ir/evaluator/settings.h"

#include "core/base/phrase.h"
#include "core/ir/arithmetic.h"
#include "core/ir/names.h"
#include "core/kernel/dtype.h"

#include <QString>

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_set>

namespace kshelf::ir {
namespace {

/// Null if the text is neither an integer nor a dtype.
Value parseOverride(Terms& terms, std::string_view text) {
    if (const std::string dtype = knownDtype(text); !dtype.empty())
        return terms.name(dtypeConstant(dtype));
    const QString digits = QString::fromUtf8(text).trimmed().remove('_');
    bool isInteger = false;
    const long long number = digits.toLongLong(&isInteger, digits.startsWith("0x", Qt::CaseInsensitive) ? 16 : 10);
    return isInteger && number >= 0 && number <= largestInteger ? terms.integer(number) : nullptr;
}

bool isOpen(Value value) {
    return value->is(Kind::Unknown) || value->is(Kind::Result) || value->is(Kind::Operator) ||
           value->is(Kind::Parameter) || (value->is(Kind::Name) && dslWord(value->text).empty());
}

} // namespace

Value Settings::constant(std::string_view name, Value value) {
    // A derived constant follows the ones that it is derived from.
    if (value->origin != nullptr)
        return value;
    if (value->asInteger())
        return open({.name = std::string(name), .value = std::to_string(value->integer)}, value);
    if (const std::string dtype = dtypeOf(value); !dtype.empty())
        return open({.name = std::string(name), .value = dtype, .choices = tileDtypes()}, value);
    return isOpen(value) ? open({.name = std::string(name)}, value) : value;
}

Value Settings::open(Setting setting, Value fallback) {
    Terms& terms = m_evaluator.terms();
    const Value self = terms.make({.kind = Kind::Setting,
                                   .integer = static_cast<long long>(m_settings.size()),
                                   .text = terms.keep(setting.name)});
    const auto tried = m_overrides.find(setting.name);
    const Value given = tried != m_overrides.end() ? parseOverride(terms, tried->second) : nullptr;
    m_settings.push_back(std::move(setting));
    return m_evaluator.withOrigin(given != nullptr ? given : fallback != nullptr ? fallback : self, self);
}

std::vector<Setting> Settings::behind(Values values) const {
    std::unordered_set<Value> seen;
    std::set<long long> numbers;
    while (!values.empty()) {
        const Value value = values.back();
        values.pop_back();
        if (value == nullptr || !seen.insert(value).second)
            continue;
        if (value->is(Kind::Setting))
            numbers.insert(value->integer);
        values.push_back(value->origin);
        values.insert(values.end(), value->items.begin(), value->items.end());
    }
    std::vector<Setting> found;
    std::set<std::string_view> names;
    for (const long long number : numbers) {
        if (names.insert(m_settings[number].name).second)
            found.push_back(m_settings[number]);
    }
    return found;
}

const std::vector<std::string>& tileDtypes() {
    static const std::vector<std::string> dtypes{"fp32",  "fp16",  "bf16", "fp8e4m3fn", "fp8e5m2", "hf8",  "int64",
                                                 "int32", "int16", "int8", "uint32",    "uint16",  "uint8"};
    return dtypes;
}

std::string faultOfOverride(const Setting& setting, std::string_view text) {
    Terms terms;
    const Value tried = parseOverride(terms, text);
    const auto isTried = [&](const std::string& choice) {
        const Value allowed = parseOverride(terms, choice);
        return tried != nullptr && allowed != nullptr && same(allowed, tried);
    };
    if (!setting.choices.empty()) {
        return std::ranges::any_of(setting.choices, isTried) || isTried(setting.value)
                   ? std::string()
                   : phrase("`{}` must be one of {}.", setting.name, fmt::to_string(fmt::join(setting.choices, ", ")));
    }
    if (tried != nullptr && (tried->is(Kind::Integer) || setting.value.empty()))
        return {};
    return setting.value.empty() ? phrase("`{}` must be an integer or a dtype.", setting.name)
                                 : phrase("`{}` must be an integer, such as 128 or 0x80.", setting.name);
}

} // namespace kshelf::ir
