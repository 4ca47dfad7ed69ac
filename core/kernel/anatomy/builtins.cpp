#include "core/kernel/anatomy/builtins.h"

#include "core/base/algorithms.h"
#include "core/kernel/anatomy/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;
using Builtin = Value (*)(const Value& arguments);

Value whole(double number) {
    return std::abs(number) < static_cast<double>(largestInteger) ? Value::of(static_cast<long long>(number)) : Value();
}

Value rounded(const Value& number, double (*round)(double)) {
    if (number.is(Kind::Real))
        return whole(round(number.real));
    if (number.is(Kind::Text))
        return numberFrom(number.text).is(Kind::Integer) ? numberFrom(number.text) : Value();
    return number.is(Kind::Integer) || number.dimension ? number : Value();
}

Value extreme(const Value& arguments, std::string_view order) {
    const Values& values = arguments.items().size() == 1 ? arguments.item(0).items() : arguments.items();
    if (values.empty() || !allOf(values, [](const Value& value) { return value.isNumber(); }))
        return {};
    return *std::min_element(values.begin(), values.end(),
                             [&](const Value& a, const Value& b) { return compare(order, a, b).value_or(false); });
}

Value folded(const Value& list, std::string_view operation, Value result) {
    for (const Value& item : list.items())
        result = applyBinary(operation, result, item);
    return list.is(Kind::List) ? result : Value();
}

Value rangeOf(const Value& arguments) {
    const auto numbers = arguments.asIntegers();
    if (!numbers || numbers->empty())
        return {};
    const long long stop = numbers->at(numbers->size() == 1 ? 0 : 1);
    const long long step = numbers->size() > 2 ? numbers->at(2) : 1;
    const long long start = numbers->size() == 1 ? 0 : numbers->front();
    if (step == 0 || (stop - start) / step > static_cast<long long>(largestCompound))
        return {};
    Values items;
    for (long long number = start; step > 0 ? number < stop : number > stop; number += step)
        items.push_back(Value::of(number));
    return Value::list(std::move(items));
}

Value zipped(const Value& arguments) {
    const Values& lists = arguments.items();
    if (lists.empty() || !allOf(lists, [](const Value& list) { return list.is(Kind::List); }))
        return {};
    Values rows;
    for (std::size_t index = 0; allOf(lists, [&](const Value& list) { return index < list.items().size(); }); ++index) {
        Values row;
        for (const Value& list : lists)
            row.push_back(list.item(index));
        rows.push_back(Value::list(std::move(row)));
    }
    return Value::list(std::move(rows));
}

Value lengthOf(const Value& arguments) {
    const Value& list = arguments.item(0);
    return list.is(Kind::List) ? Value::of(static_cast<long long>(list.items().size())) : Value();
}

Value enumerated(const Value& arguments) {
    const Value start = arguments.items().size() > 1 ? arguments.item(1) : Value::of(0);
    return zipped(
        Value::list({rangeOf(Value::list({start, applyBinary("+", start, lengthOf(arguments))})), arguments.item(0)}));
}

Value listed(const Value& arguments) {
    return arguments.items().empty() ? arguments : arguments.item(0).is(Kind::List) ? arguments.item(0) : Value();
}

Value nothingKnown(const Value& /*arguments*/) {
    return {};
}

const std::map<std::string_view, Builtin>& builtins() {
    static const std::map<std::string_view, Builtin> table{
        {"min", [](const Value& all) { return extreme(all, "<"); }},
        {"max", [](const Value& all) { return extreme(all, ">"); }},
        {"abs",
         [](const Value& all) {
             return extreme(Value::list({all.item(0), applyUnary("-", all.item(0))}), ">");
         }},
        {"sum",
         [](const Value& all) {
             return folded(all.item(0), "+", all.items().size() > 1 ? all.item(1) : Value::of(0));
         }},
        {"divmod",
         [](const Value& all) {
             return Value::list(
                 {applyBinary("//", all.item(0), all.item(1)), applyBinary("%", all.item(0), all.item(1))});
         }},
        {"int", [](const Value& all) { return all.items().size() == 1 ? rounded(all.item(0), std::trunc) : Value(); }},
        {"float", [](const Value& all) { return applyBinary("*", all.item(0), Value::ofReal(1)); }},
        {"bool",
         [](const Value& all) { return all.item(0).truth() ? Value::of(*all.item(0).truth() ? 1 : 0) : Value(); }},
        {"len", lengthOf},
        {"range", rangeOf},
        {"zip", zipped},
        {"enumerate", enumerated},
        {"list", listed},
        {"tuple", listed},
        {"math.prod", [](const Value& all) { return folded(all.item(0), "*", Value::of(1)); }},
        {"math.ceil", [](const Value& all) { return rounded(all.item(0), std::ceil); }},
        {"math.floor", [](const Value& all) { return rounded(all.item(0), std::floor); }},
        {"math.log2",
         [](const Value& all) {
             return all.item(0).isNumber() ? Value::ofReal(std::log2(all.item(0).asReal())) : Value();
         }},
        {"print", nothingKnown},
        {"isinstance", nothingKnown},
        {"round", nothingKnown},
        {"pow", nothingKnown},
    };
    return table;
}

} // namespace

std::optional<Value> callBuiltin(std::string_view name, const Call& call) {
    const auto found = builtins().find(name);
    if (found == builtins().end() && !name.starts_with("math."))
        return std::nullopt;
    const Value arguments = Value::list(call.positional);
    const bool plain = found != builtins().end() && call.complete && call.keywords.empty() && arguments.is(Kind::List);
    return (plain ? found->second(arguments) : Value()).markedWith(arguments.allMarks());
}

Value callMethod(const Value& object, std::string_view name, const Call& call) {
    if (object.is(Kind::Integer) && name == "bit_length") {
        const auto width = std::bit_width(static_cast<unsigned long long>(std::llabs(object.integer)));
        return Value::of(static_cast<long long>(width)).markedWith(object.marks);
    }
    if (object.is(Kind::Record) && name == "get" && object.field(call.get({}, 0)) != nullptr)
        return itemOf(object, call.get({}, 0));
    if (object.is(Kind::Record) && (name == "keys" || name == "values"))
        return Value::list(name == "keys" ? object.keys() : object.items());
    if (object.is(Kind::Record) && name == "items")
        return zipped(Value::list({Value::list(object.keys()), Value::list(object.items())}));
    return {};
}

Value itemOf(const Value& container, const Value& index) {
    const auto count = static_cast<long long>(container.items().size());
    Value result;
    if (index.is(Kind::Unknown) || index.is(Kind::Foreign)) {
        result = container.item(0);
        for (const Value& item : container.items())
            result = either(result, item);
    } else if (const Value* found = container.field(index)) {
        result = *found;
    } else if (index.is(Kind::Integer) && container.text != "dict" && index.integer >= -count) {
        result = container.item(index.integer < 0 ? index.integer + count : index.integer);
    }
    result.marks |= container.marks;
    result.marks |= index.marks;
    return result;
}

Value sliceOf(const Value& list, const Value& start, const Value& stop, const Value& step) {
    const auto count = static_cast<long long>(list.items().size());
    const Value stride = step.is(Kind::None) ? Value::of(1) : step;
    const long long lowest = stride.integer < 0 ? -1 : 0;
    const auto bound = [&](const Value& given, bool atLowEnd) {
        if (given.is(Kind::None))
            return Value::of(atLowEnd ? lowest : count + lowest);
        const long long position = given.integer < 0 ? given.integer + count : given.integer;
        return given.is(Kind::Integer) ? Value::of(std::clamp(position, lowest, count + lowest)) : Value();
    };
    const Value positions = rangeOf(Value::list({bound(start, lowest == 0), bound(stop, lowest != 0), stride}));
    if (!positions.is(Kind::List))
        return unknownFrom({list, start, stop});
    Values items;
    for (const Value& position : positions.items())
        items.push_back(list.item(position.integer));
    return Value::list(std::move(items)).markedWith(Value::list({start, stop, step}).allMarks()).markedWith(list.marks);
}

} // namespace kshelf::folding
