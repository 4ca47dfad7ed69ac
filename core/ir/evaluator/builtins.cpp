// The builtins and the parts of the standard library that kernels and wrappers compute with.
#include "core/base/text.h"
#include "core/ir/arithmetic.h"
#include "core/ir/evaluator/evaluator.h"

#include <QStringList>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace kshelf::ir {
namespace {

using Type = Object::Type;

constexpr long long longestUnrolledRange = 1024;
/// The decorator that `functools.wraps` gives.
constexpr std::string_view identity = "functools.update_wrapper";

const std::map<std::string_view, Operator> operators{{"abs", Operator::Abs},
                                                     {"bool", Operator::Truth},
                                                     {"float", Operator::ToReal},
                                                     {"int", Operator::ToInteger},
                                                     {"pow", Operator::Power},
                                                     {"operator.add", Operator::Add},
                                                     {"operator.mul", Operator::Multiply}};

/// The functions of `math` that fold, and whether each gives an integer.
const std::map<std::string_view, std::pair<double (*)(double), bool>> mathFunctions{
    {"math.ceil", {std::ceil, true}},  {"math.floor", {std::floor, true}}, {"round", {std::nearbyint, true}},
    {"math.sqrt", {std::sqrt, false}}, {"math.log2", {std::log2, false}},  {"math.log", {std::log, false}},
    {"math.exp", {std::exp, false}}};

/// A function of `math` on a number, or `int` or `float` on a text. Null for anything else.
Value foldFunction(Terms& terms, std::string_view name, Value argument) {
    if (const auto found = mathFunctions.find(name); found != mathFunctions.end() && argument->isNumber()) {
        const auto [function, givesInteger] = found->second;
        const double result = function(argument->asReal().value_or(0));
        return std::isfinite(result)
                   ? fold(terms, givesInteger ? Operator::ToInteger : Operator::ToReal, terms.real(result))
                   : nullptr;
    }
    if (!argument->is(Kind::Text) || (name != "int" && name != "float"))
        return nullptr;
    bool isNumber = false;
    const QString digits = QString::fromUtf8(argument->text);
    const Value value =
        name == "float" ? terms.real(digits.toDouble(&isNumber)) : terms.integer(digits.toInt(&isNumber));
    return isNumber ? value : nullptr;
}

/// `struct.unpack("!I", struct.pack("!f", scale))` is how a kernel gets a scale's bits. Null for any other use.
/// The packed bytes are an unknown that was computed from `struct.pack`, the format and the number.
Value foldFloatBits(Terms& terms, std::string_view name, Value format, Value argument, Span span) {
    if (!format->is(Kind::Text) || format->text.empty())
        return nullptr;
    const std::string_view order = format->text.substr(0, format->text.size() - 1);
    if (name == "struct.pack" && format->text.back() == 'f' && isOneOf(order, {"", "<", ">", "!", "="}) &&
        argument->isNumber() && std::abs(*argument->asReal()) <= std::numeric_limits<float>::max())
        return terms.make({.kind = Kind::Unknown, .span = span}, {terms.name(name), terms.text(order), argument});
    const std::span<const Value> packed = argument->items;
    if (name != "struct.unpack" || format->text.back() != 'I' || !argument->is(Kind::Unknown) || packed.size() != 3 ||
        !packed[0]->isName("struct.pack") || packed[1]->text != order || !packed[2]->isNumber())
        return nullptr;
    const Value bits = terms.integer(std::bit_cast<std::uint32_t>(static_cast<float>(*packed[2]->asReal())));
    return terms.list({&bits, 1});
}

Value constantRange(Terms& terms, Value range) {
    if (range->items.empty() ||
        !std::ranges::all_of(range->items, [](Value bound) { return bound->is(Kind::Integer); }))
        return nullptr;
    const long long start = range->items[0]->integer;
    const long long stop = range->items[1]->integer;
    const long long step = range->items[2]->integer;
    if (step == 0 || (stop - start) / step > longestUnrolledRange)
        return nullptr;
    Values numbers;
    for (long long number = start; step > 0 ? number < stop : number > stop; number += step)
        numbers.push_back(terms.integer(number));
    return terms.list(numbers);
}

Object::Access accessGivenBy(std::string_view decorator) {
    return decorator == "staticmethod"  ? Object::Access::Static
           : decorator == "classmethod" ? Object::Access::Class
                                        : Object::Access::Property;
}

} // namespace

Value Evaluator::callBuiltin(std::string_view name, const Arguments& arguments) {
    constexpr std::string_view builtins = "builtins.";
    if (name.starts_with(builtins))
        name.remove_prefix(builtins.size());
    else if (name.starts_with("pypto") || name.find('.') == std::string_view::npos)
        return nullptr;
    noteReflection(name, arguments);
    if (arguments.rest != nullptr)
        return nullptr;
    Value result = callOnNumbers(name, arguments);
    if (const Values given = arguments.positional(); result == nullptr && given.size() == 2)
        result = foldFloatBits(terms(), name, given[0], given[1], arguments.span);
    result = result != nullptr ? result : callOnCollections(name, arguments);
    result = result != nullptr ? result : callOnFunctions(name, arguments);
    for (const Argument& argument : arguments.list) {
        if (result != nullptr && (result->isNumber() || result->is(Kind::List)))
            result = withOrigin(result, argument.value->origin);
    }
    return result;
}

void Evaluator::noteReflection(std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    if (isOneOf(name, {"exec", "eval", "globals", "locals"}) || (name == "vars" && arguments.list.empty()))
        forgetGlobals(span);
    const bool isUnboundMethod = name.starts_with("list.") || name.starts_with("dict.") || name.starts_with("set.") ||
                                 name.starts_with("object.");
    if ((isUnboundMethod || isOneOf(name, {"vars", "setattr", "delattr"})) && !arguments.list.empty())
        forget(arguments.list[0].value, span);
    // The method of a base class is not followed, and gets the caller's own object.
    const auto* method = name == "super" && m_activation->definition != nullptr
                             ? m_activation->definition->as<python::FunctionDef>()
                             : nullptr;
    if (const Value self =
            method != nullptr && !method->parameters.empty() ? valueOf(*method->parameters[0].name) : nullptr)
        forget(self, span);
}

Value Evaluator::callOnNumbers(std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    if (given.empty() || given.size() != arguments.list.size())
        return nullptr;
    const auto with = [&](Operator op) {
        return [this, op, span](Value a, Value b) { return operate(op, a, b, span); };
    };
    if (const Value folded = given.size() == 1 ? foldFunction(terms(), name, given[0]) : nullptr)
        return folded;
    if (const auto found = operators.find(name); found != operators.end()) {
        const std::size_t operands = found->second >= Operator::Plus ? 1 : 2;
        return given.size() == operands ? operate(found->second, given[0], operands == 2 ? given[1] : nullptr, span)
                                        : nullptr;
    }
    if (name == "min" || name == "max")
        return reduce(given.size() == 1 ? given[0] : tupleOf(given, span), nullptr, span,
                      with(name == "min" ? Operator::Min : Operator::Max));
    if (name == "sum")
        return reduce(given[0], given.size() > 1 ? given[1] : terms().integer(0), span, with(Operator::Add));
    if (name == "math.prod")
        return reduce(given[0], terms().integer(1), span, with(Operator::Multiply));
    if (name == "divmod" && given.size() == 2)
        return tupleOf({with(Operator::FloorDivide)(given[0], given[1]), with(Operator::Modulo)(given[0], given[1])},
                       span);
    if (name == "math.gcd" && given.size() == 2 && given[0]->asInteger() && given[1]->asInteger())
        return terms().integer(std::gcd(given[0]->integer, given[1]->integer));
    if (name != "range")
        return nullptr;
    m_domain->use(Use::Conversion, given, span);
    const Value range = rangeOf(given, span);
    const Value numbers = constantRange(terms(), range);
    return numbers != nullptr ? make(*numbers, span) : range;
}

/// `start` may be null.
Value Evaluator::reduce(Value iterable, Value start, Span span, const std::function<Value(Value, Value)>& combine) {
    const Value elements = elementsOf(iterable, span);
    if (elements == nullptr || !elements->is(Kind::List)) {
        const Value element = anyElementOf(iterable, span);
        const Value sample = combine(start != nullptr ? start : element, element);
        return anyOf({sample, unknown(span)}, span);
    }
    for (const Value element : elements->items)
        start = start != nullptr ? combine(start, element) : element;
    return start != nullptr ? start : unknown(span);
}

Value Evaluator::map(Value iterable, Span span, const std::function<Value(Value)>& function) {
    const Value elements = elementsOf(iterable, span);
    if (elements == nullptr || !elements->is(Kind::List))
        return sequenceOf(function(anyElementOf(iterable, span)), span);
    Values results;
    std::ranges::transform(elements->items, std::back_inserter(results), function);
    const Value list = tupleOf(results, span);
    return list->is(Kind::List) ? list : sequenceOf(list, span);
}

Value Evaluator::zip(const Values& iterables, Span span) {
    Values lists;
    std::size_t count = iterables.empty() ? 0 : SIZE_MAX;
    for (const Value iterable : iterables) {
        lists.push_back(map(iterable, span, std::identity()));
        count = std::min(count, lists.back()->items.size());
    }
    const bool isExact = std::ranges::all_of(lists, [](Value list) { return list->is(Kind::List); });
    Values rows;
    for (std::size_t index = 0; index < count; ++index) {
        Values row;
        for (const Value list : lists)
            row.push_back(isExact ? list->items[index] : anyElementOf(list, span));
        rows.push_back(tupleOf(row, span));
    }
    return isExact || rows.empty() ? tupleOf(rows, span) : sequenceOf(rows.front(), span);
}

Value Evaluator::callOnCollections(std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    if (isOneOf(name, {"dict", "collections.OrderedDict"})) {
        const Value dict = newContainer(Type::Dict, terms().list({}));
        for (const Argument& argument : arguments.list) {
            if (argument.keyword.empty())
                addEntries(*dict->object, argument.value, span);
            else
                setEntry(*dict->object, terms().text(argument.keyword), argument.value, span);
        }
        return dict;
    }
    if (name == "types.SimpleNamespace")
        return newInstance("SimpleNamespace", arguments);
    if (name == "zip")
        return zip(given, span);
    const Value first = given.empty() ? terms().list({}) : given[0];
    if (name == "len") {
        const Value elements = elementsOf(first, span);
        const bool isExact = elements != nullptr && elements->is(Kind::List);
        return isExact ? terms().integer(static_cast<long long>(elements->items.size())) : nullptr;
    }
    if (name == "next")
        return anyElementOf(first, span);
    const bool losesOrder = isOneOf(name, {"set", "frozenset", "sorted", "iter"});
    if (!losesOrder && !isOneOf(name, {"list", "tuple", "reversed", "enumerate", "torch.Size"}))
        return nullptr;
    Value elements = map(first, span, std::identity());
    if (const Value key = arguments.find("key"))
        call(key, {.list = {{.value = anyElementOf(elements, span)}}, .span = span});
    if (losesOrder && elements->items.size() > 1)
        elements = sequenceOf(anyElementOf(elements, span), span);
    if (name == "reversed")
        return sliceOf(
            elements, terms().make({.kind = Kind::Slice}, {terms().none(), terms().none(), terms().integer(-1)}), span);
    if (name != "enumerate")
        return name == "tuple" || name == "torch.Size" ? elements : newContainer(Type::List, elements);
    const Value start = arguments.find("start", 1);
    Value next = !elements->is(Kind::List) ? unknown(span) : start != nullptr ? start : terms().integer(0);
    return map(elements, span, [&](Value element) {
        return tupleOf({std::exchange(next, operate(Operator::Add, next, terms().integer(1), span)), element}, span);
    });
}

Value Evaluator::callOnFunctions(std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    const auto apply = [&](const Values& values) {
        Arguments inner{.span = span, .calleeSpan = arguments.list[0].span};
        for (const Value value : values)
            inner.list.push_back({.value = value, .span = span});
        return call(given[0], inner);
    };
    // A cache skips the effects of a repeated call.
    const Object* const cached =
        !given.empty() && name.ends_with("cache") ? objectOf(given[0], Type::Function) : nullptr;
    if (cached != nullptr && changesOuterState(*cached->definition)) {
        forgetWhatFunctionsChange();
        return unknown(span);
    }
    // These leave what they decorate as it is, as far as its results go.
    if (isOneOf(name, {identity, "functools.cache", "functools.lru_cache", "dataclasses.dataclass",
                       "contextlib.contextmanager", "enum.unique"}))
        return !given.empty() && given[0]->is(Kind::Object) ? given[0] : terms().name(name);
    if (name == "functools.wraps")
        return terms().name(identity);
    if (given.empty())
        return nullptr;
    if (const Object* function = objectOf(given[0], Type::Function);
        function != nullptr &&
        isOneOf(name, {"staticmethod", "classmethod", "property", "functools.cached_property"})) {
        return copyOf(*function, [&](Object& copy) { copy.access = accessGivenBy(name); });
    }
    if (name == "functools.partial")
        return partial(given[0], {arguments.list.begin() + 1, arguments.list.end()});
    if (given.size() < 2)
        return nullptr;
    if (name == "typing.cast")
        return given[1];
    if (name == "getattr" && given[1]->is(Kind::Text))
        return attributeOf(given[0], given[1]->text, span);
    if (name == "functools.reduce")
        return reduce(given[1], given.size() > 2 ? given[2] : nullptr, span, [&](Value a, Value b) {
            return apply({a, b});
        });
    if (name == "map")
        return map(zip({given.begin() + 1, given.end()}, span), span, [&](Value row) {
            return apply({row->items.begin(), row->items.end()});
        });
    if (name != "filter")
        return name == "collections.namedtuple" ? defineNamedTuple(given[0], given[1], span) : nullptr;
    const Value element = anyElementOf(given[1], span);
    conditionOf(given[0]->is(Kind::None) ? element : apply({element}), span);
    return sequenceOf(element, span);
}

Value Evaluator::defineNamedTuple(Value name, Value fields, Span span) {
    Object& type = m_heap.newObject(Type::Class);
    type.name = name->text;
    for (const QString& field :
         QString::fromUtf8(fields->is(Kind::Text) ? fields->text : "").replace(',', ' ').split(' ', Qt::SkipEmptyParts))
        type.fieldOrder.push_back(terms().keep(field.toStdString()));
    if (const Value list = elementsOf(fields, span))
        std::ranges::transform(list->items, std::back_inserter(type.fieldOrder), &Term::text);
    return wrap(type);
}

} // namespace kshelf::ir
