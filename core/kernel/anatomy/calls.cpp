#include "core/base/algorithms.h"
#include "core/kernel/anatomy/builtins.h"
#include "core/kernel/anatomy/device.h"
#include "core/kernel/anatomy/interpreter.h"
#include "core/kernel/anatomy/tile_declaration.h"

#include <utility>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;
using python::Node;

// What a function's decorators make of it, kept in its value's text.
constexpr std::string_view kernelTag = "kernel";
constexpr std::string_view routineTag = "routine";

Value recordOf(const Call& call) {
    Values keys;
    Values items;
    for (const auto& [keyword, value] : call.keywords) {
        keys.push_back(Value::named(Kind::Text, keyword));
        items.push_back(value);
    }
    return call.complete ? Value::compound(Kind::Record, std::move(items), std::move(keys)) : unknownFrom(items);
}

/// An object of a dataclass or a named tuple. A class that builds its objects itself gives an unknown one.
Value instanceOf(const Value& type, const Call& call) {
    if (type.field("__init__") != nullptr || type.field("__post_init__") != nullptr || type.text != "class")
        return unknownFrom(call.all());
    Values items = type.items();
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (const Value* given = call.find(type.keys()[index].text, index))
            items[index] = *given;
        else if (items[index].is(Kind::Function))
            items[index] = {};
    }
    return Value::compound(Kind::Record, std::move(items), type.keys());
}

} // namespace

Value Interpreter::makeFunction(const Node& statement) {
    Values defaults;
    for (const Node& parameter : python::undecorated(statement)["parameters"].children)
        defaults.push_back(parameter["value"] ? evaluate(parameter["value"]) : Value());
    Value function = Value::list(std::move(defaults));
    function.kind = Kind::Function;
    function.definition = &statement;
    function.closure = &scope();
    for (const Node& decorator : statement.children) {
        if (!decorator.is("decorator"))
            continue;
        const Value name = evaluate(decorator.at(0).is("call") ? decorator.at(0)["function"] : decorator.at(0));
        if (m_module.isJit(decorator.at(0)))
            function.text = kernelTag;
        else if (name.is(Kind::Word) && isOneOf(name.text, {"vector_function", "simt.function"}))
            function.text = routineTag;
    }
    return function;
}

Value Interpreter::makeClass(const Node& definition) {
    Frame inner{.scope = &newScope(&scope())};
    Frame* outer = std::exchange(m_frame, &inner);
    Values keys;
    Values members;
    for (const Node& statement : definition["body"].children) {
        run(statement);
        const Node& field = python::expressionOf(statement)["left"];
        if (const Node& name = field ? field : python::undecorated(statement)["name"]; name.is("identifier")) {
            keys.push_back(Value::named(Kind::Text, std::string(name.text)));
            members.push_back(scope().own(name.text) != nullptr ? *scope().own(name.text) : Value());
        }
    }
    m_frame = outer;
    Value type = Value::compound(Kind::Record, std::move(members), std::move(keys));
    const std::string_view bases = definition["superclasses"].text;
    type.text = bases.empty() || contains(bases, "NamedTuple") ? "class" : "subclass";
    return type;
}

Call Interpreter::argumentsOf(const Node& expression) {
    Call call{.node = expression};
    const Node& list = expression["arguments"];
    if (list.is("generator_expression")) {
        call.positional.push_back(evaluate(list));
        return call;
    }
    for (const Node& argument : list.children) {
        if (argument.is("keyword_argument")) {
            call.keywords.emplace_back(argument["name"].text, evaluate(argument["value"]));
        } else if (argument.is("list_splat")) {
            const Value spread = evaluate(argument.at(0));
            call.complete = call.complete && spread.is(Kind::List);
            append(call.positional, spread.is(Kind::List) ? spread.items() : Values{spread});
        } else if (argument.is("dictionary_splat")) {
            const Value spread = evaluate(argument.at(0));
            call.complete = call.complete && spread.is(Kind::Record);
            for (std::size_t index = 0; index < spread.keys().size(); ++index)
                call.keywords.emplace_back(spread.keys()[index].text, spread.item(index));
        } else {
            call.positional.push_back(evaluate(argument));
        }
    }
    return call;
}

Value Interpreter::evaluateCall(const Node& expression) {
    const Node& function = expression["function"];
    const bool isMethod = function.is("attribute");
    const Value object = evaluate(isMethod ? function.at(0) : function);
    const Call call = argumentsOf(expression);
    if (!isMethod)
        return callValue(object, call);

    const std::string_view name = function["attribute"].text;
    if (isOneOf(name, {"next", "current", "previous"}) && (object.is(Kind::Group) || object.is(Kind::Unknown)))
        return {.kind = Kind::Tile, .buffers = object.buffers};
    if (object.is(Kind::Word) || object.is(Kind::Foreign) || object.field(name) != nullptr)
        return callValue(attributeOf(object, name), call);
    if (m_device != nullptr && !unknownFrom(call.all()).buffers.empty())
        m_device->callUnknown(call);
    return callMethod(object, name, call);
}

Value Interpreter::callValue(const Value& callee, const Call& call) {
    if (callee.is(Kind::Word))
        return callWord(callee.text, call);
    if (callee.is(Kind::Foreign))
        return callForeign(callee.text, call);
    if (callee.is(Kind::Function))
        return callFunction(callee, call);
    if (callee.is(Kind::Record))
        return instanceOf(callee, call);
    if (m_device != nullptr)
        m_device->callUnknown(call);
    return {.marks = unknownFrom(call.all()).marks};
}

Value Interpreter::callWord(std::string_view name, const Call& call) {
    if (name == "TileType")
        return tileTypeOf(call);
    if (name == "const" || name == "constexpr")
        return call.get("value", 0);
    if (name == "make_tuple")
        return call.positional.empty() ? recordOf(call) : Value::list(call.positional);
    // A struct lives on the device, where any statement may change it.
    if (name == "struct")
        return loosened(recordOf(call));
    if (name == "struct_array")
        return unknownFrom(call.all());
    if (name == "Tensor" || name == "Ptr") {
        Value annotation = Value::compound(Kind::Annotation, call.all());
        annotation.text = name;
        return annotation;
    }
    if (name == "simt.launch" && m_device != nullptr) {
        const Value* arguments = call.find("args");
        return callValue(call.get("callee", 0), {.node = call.node,
                                                 .positional = arguments != nullptr ? arguments->items() : Values(),
                                                 .complete = arguments == nullptr || arguments->is(Kind::List)});
    }
    // A star import makes every builtin look like a word of the dialect.
    if (!isOneOf(name, {"range", "abs", "sum"})) {
        if (auto result = callBuiltin(name, call))
            return std::move(*result);
    }
    if (m_device == nullptr)
        return {};
    if (name.starts_with("make_tile"))
        m_device->dependOn(m_conditions);
    return m_device->call(name, call);
}

Value Interpreter::callForeign(const std::string& name, const Call& call) {
    if (auto result = callBuiltin(name, call))
        return std::move(*result);
    if (name.ends_with("TilingKeyField") || name == "types.SimpleNamespace")
        return recordOf(call);
    if (name == "dict" && call.positional.empty()) {
        Value dictionary = recordOf(call);
        dictionary.text = name;
        return dictionary;
    }
    return callValue({}, call);
}

void Interpreter::bindParameters(const Value& function, const Call& call) {
    const auto& parameters = python::undecorated(*function.definition)["parameters"].children;
    spend(parameters.size());
    std::size_t next = 0;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Node& parameter = parameters[index];
        const std::string_view name = python::parameterName(parameter).text;
        const auto* keyword = findIf(call.keywords, [&](const auto& pair) { return pair.first == name; });
        if (name.empty())
            continue;
        if (parameter.text.starts_with("**") || !call.complete) {
            scope().set(name, unknownFrom(call.all()));
        } else if (parameter.text.starts_with('*')) {
            const auto rest =
                call.positional.begin() + static_cast<std::ptrdiff_t>(std::exchange(next, call.positional.size()));
            scope().set(name, Value::list(Values(rest, call.positional.end())));
        } else if (next < call.positional.size()) {
            bind(name, call.positional[next++]);
        } else {
            bind(name, keyword != nullptr ? keyword->second : function.item(index));
        }
    }
}

Value Interpreter::callFunction(const Value& function, const Call& call) {
    if (m_device == nullptr && !function.text.empty())
        return {};
    const Node& definition = python::undecorated(*function.definition);
    const Node& body = definition["body"];
    // The parameters of a factory are the constants of the kernel that it makes.
    const bool isFactory = m_frame->holdsConstants && anyOf(body.children, [&](const Node& statement) {
                               return !m_module.jitDecorators(statement).empty();
                           });
    Frame inner{.scope = &newScope(function.closure), .holdsConstants = isFactory};
    Frame* outer = std::exchange(m_frame, &inner);
    bindParameters(function, call);
    if (function.text == routineTag)
        m_device->beginRoutine(definition["name"].text, call.node);
    if (definition.is("lambda")) {
        inner.result = evaluate(body);
    } else if (runBlock(body) != Flow::Return && !inner.result) {
        inner.result = Value{.kind = Kind::None};
    }
    if (function.text == routineTag)
        m_device->endRoutine();
    m_frame = outer;
    return inner.result.value_or(Value());
}

} // namespace kshelf::folding
