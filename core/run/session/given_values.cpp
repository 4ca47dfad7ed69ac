#include "core/run/session/given_values.h"

#include "core/anatomy/traversal.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

#include <QString>

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::run {
namespace {

using Sort = ir::Parameter::Kind;

std::string nameOf(const ir::Parameter& parameter, const ir::TilingField& field) {
    return parameter.name + '.' + field.name;
}

std::optional<Scalar> parseInteger(const QString& digits, Dtype dtype) {
    const int base = digits.contains('x', Qt::CaseInsensitive) ? 16 : 10;
    bool isRead = false;
    const long long value = dtype == Dtype::Uint64 ? static_cast<long long>(digits.toULongLong(&isRead, base))
                                                   : digits.toLongLong(&isRead, base);
    const bool fits = dtype == Dtype::Bool ? value == 0 || value == 1 : wrapped(value, dtype) == value;
    return isRead && fits ? std::optional(Scalar::ofInteger(value)) : std::nullopt;
}

/// Without a dtype, the text decides between an integer and a float.
Result<Scalar> parseScalar(const std::string& name, std::string_view text, const std::string& dtypeName) {
    const auto dtype = dtypeCalled(dtypeName);
    const std::string word = lower(trim(text));
    const QString digits = QString::fromStdString(word == "true" ? "1" : word == "false" ? "0" : word).remove('_');
    if (!dtype || !isFloat(*dtype)) {
        if (const auto integer = parseInteger(digits, dtype.value_or(Dtype::Int64)))
            return *integer;
        if (dtype == Dtype::Bool)
            return badInput(phrase("`{}` must be true or false, not `{}`.", name, text));
        if (dtype)
            return badInput(phrase("`{}` must be an integer that fits {}, not `{}`.", name, dtypeName, text));
    }
    bool isRead = false;
    const double real = digits.toDouble(&isRead);
    if (!isRead)
        return badInput(phrase("`{}` must be a number, not `{}`.", name, text));
    return Scalar::ofReal(real);
}

Result<Operand> tilingData(const ir::Function& function, const ir::Parameter& parameter, const Texts& values) {
    Record record;
    Strings missing;
    for (const ir::TilingField& field : parameter.fields) {
        const std::string name = nameOf(parameter, field);
        const auto given = values.find(name);
        if (given == values.end() && readsField(function, field.name))
            missing.push_back("--arg " + name + (field.count > 1 ? "=VALUE,VALUE,..." : "=VALUE"));
        const auto value = fieldValue(name, field, given != values.end() ? &given->second : nullptr);
        if (!value)
            return value;
        record.names.push_back(field.name);
        record.items.push_back(*value);
    }
    if (!missing.empty())
        return badInput(phrase("`{}` needs a value: pass {}.", parameter.name, boost::join(missing, " ")));
    return std::make_shared<const Record>(std::move(record));
}

/// All that takes a value, but for the tensors.
Strings valueNames(const ir::Function& function) {
    Strings names;
    for (const ir::Parameter& parameter : function.parameters) {
        if (!parameter.isMemory() && parameter.kind != Sort::Tiling)
            names.push_back(parameter.name);
        for (const ir::TilingField& field : parameter.fields)
            names.push_back(nameOf(parameter, field));
    }
    return names;
}

} // namespace

bool readsField(const ir::Function& function, std::string_view name) {
    const auto isIn = [&](const auto& self, ir::Value value) -> bool {
        return value != nullptr &&
               ((value->is(ir::Kind::Attribute) && value->text == name) ||
                std::ranges::any_of(value->items, [&](ir::Value item) { return self(self, item); }));
    };
    bool reads = false;
    const auto look = [&](ir::Value value) { reads = reads || isIn(isIn, value); };
    for (const ir::Variable& variable : function.variables)
        std::ranges::for_each(variable.sources, look);
    for (const ir::Operation& operation : function.operations)
        std::ranges::for_each(operation.arguments, look, &ir::Argument::value);
    for (const ir::Call& call : function.calls)
        std::ranges::for_each(call.arguments, look, &ir::Argument::value);
    forEachStatement(function.body, [&](const ir::Statement& statement) { look(statement.condition); });
    return reads;
}

Result<Operand> fieldValue(const std::string& name, const ir::TilingField& field, const std::string* text) {
    const auto count = static_cast<std::size_t>(std::max(field.count, 1LL));
    const auto dtype = dtypeCalled(field.dtype);
    if (!dtype)
        return badInput(phrase("`{}` must be annotated as int, float or bool, or as an array such as int[4].", name));
    const auto texts = text == nullptr   ? std::vector<std::string_view>(count, "0")
                       : field.count > 0 ? split(*text, ',')
                                         : std::vector<std::string_view>{*text};
    if (texts.size() != count)
        return badInput(
            phrase("`{}` takes {} values with commas between, but was given {}.", name, count, texts.size()));
    std::vector<Operand> items;
    for (const std::string_view each : texts) {
        const auto scalar = parseScalar(name, each, field.dtype);
        if (!scalar)
            return Failure(scalar.error());
        Scalar typed = scalar->as(*dtype);
        typed.isTyped = true;
        items.emplace_back(typed);
    }
    return field.count > 0 ? listOf(std::move(items)) : items.front();
}

Result<ir::Overrides> overridesFor(const ir::Function& function, const Request& request) {
    ir::Overrides overrides = request.overrides;
    Strings names = valueNames(function);
    Strings missing;
    for (const ir::Setting& setting : function.settings) {
        if (setting.kind == ir::Setting::Kind::Constant)
            continue;
        names.push_back(setting.name);
        if (const auto given = request.values.find(setting.name); given != request.values.end())
            overrides[setting.name] = given->second;
        const auto chosen = overrides.find(setting.name);
        if (const std::string fault = chosen != overrides.end() ? ir::faultOfOverride(setting, chosen->second) : "";
            !fault.empty())
            return badInput(fault);
        if (chosen == overrides.end() && setting.kind == ir::Setting::Kind::TilingKey)
            missing.push_back("--arg " + setting.name + '=' + boost::join(setting.choices, "|"));
    }
    for (const auto& [name, text] : request.values) {
        const auto parameter = std::ranges::find(function.parameters, name, &ir::Parameter::name);
        const bool isMemory = parameter != function.parameters.end() && parameter->isMemory();
        if (isMemory && !isLeftOut(*parameter, request.values))
            return badInput(phrase("`{0}` is a tensor, so its only value is None. Pass --input {0}=FILE.npy.", name));
        if (isMemory || contains(names, name))
            continue;
        return badInput(names.empty() ? phrase("`{}` takes no value called `{}`, nor any other.", function.name, name)
                                      : phrase("`{}` takes no value called `{}`. It takes: {}.", function.name, name,
                                               boost::join(names, ", ")));
    }
    if (!missing.empty())
        return badInput(phrase("The tiling key needs a value: pass {}.", boost::join(missing, " ")));
    return overrides;
}

Result<Operand> operandFor(const ir::Function& function, const ir::Parameter& parameter, const Texts& values) {
    if (parameter.kind == Sort::Tiling)
        return tilingData(function, parameter, values);
    const auto given = values.find(parameter.name);
    if (given == values.end())
        return badInput(phrase("`{}` needs a value: pass {}.", parameter.name, "--arg " + parameter.name + "=VALUE"));
    return parseScalar(parameter.name, given->second, parameter.dtype).map([](Scalar value) { return Operand(value); });
}

bool isLeftOut(const ir::Parameter& parameter, const Texts& values) {
    const auto given = values.find(parameter.name);
    return given != values.end() && given->second == "None";
}

} // namespace kshelf::run
