#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follower.h"

#include <algorithm>
#include <utility>

namespace kshelf::audit {

using python::Node;

namespace {

/// Decorators from elsewhere that add no work on the device.
bool isTransparent(const Atom& decorator) {
    const std::string& name = decorator.name;
    return decorator.is(Kind::Plain) ||
           (decorator.is(Kind::External) &&
            (anyOf(Strings{"functools.", "dataclasses.", "typing.", "contextlib.", "abc.", "enum."},
                   [&](const std::string& module) { return name.starts_with(module); }) ||
             isOneOf(name, {"staticmethod", "classmethod", "property", "torch.no_grad", "torch.inference_mode"})));
}

/// The names that a dataclass or a named tuple gives its arguments.
Strings fieldNamesOf(const Node& definition) {
    Strings names;
    for (const Node& statement : definition["body"].children) {
        if (python::expressionOf(statement)["type"])
            names.emplace_back(python::expressionOf(statement)["left"].text);
    }
    return names;
}

/// A member of a class or of its bases in this module.
const Value* inherited(const Object& type, const std::string& name) {
    constexpr std::size_t mostBases = 32;
    std::vector<const Object*> types{&type};
    for (std::size_t next = 0; next < types.size() && next < mostBases; ++next) {
        if (const auto found = types[next]->fields.find(name); found != types[next]->fields.end())
            return &found->second;
        for (const Atom& base : types[next]->elements) {
            if (base.is(Kind::Class))
                types.push_back(base.object);
        }
    }
    return nullptr;
}

} // namespace

Value Follower::define(const Node& statement) {
    const Node& definition = python::undecorated(statement);
    Object* closure = frame().scope->isClass ? frame().scope->parent : frame().scope;
    Value value = definition.is("class_definition")
                      ? defineClass(definition)
                      : Value{{.kind = Kind::Function, .node = &definition, .object = closure}};
    for (const Node& child : reversed(statement.children)) {
        if (child.is("decorator"))
            value = decorate(child.at(0), value);
    }
    return value;
}

Value Follower::defineClass(const Node& definition) {
    Object* type = newObject();
    for (const Node& base : definition["superclasses"].children)
        merge(type->elements, evaluate(base));
    type->parent = frame().scope;
    type->isClass = true;
    m_frames.push_back({.name = std::string(definition["name"].text), .scope = type});
    run(definition["body"]);
    m_frames.pop_back();
    return {{.kind = Kind::Class, .node = &definition, .object = type}};
}

Value Follower::decorate(const Node& decorator, const Value& function) {
    if (mayBe(function, Kind::Kernel)) {
        for (const Atom& kernel : function) {
            if (kernel.is(Kind::Kernel))
                kernel.object->member = decorator.text;
        }
        return function;
    }
    const std::size_t steps = m_trace.steps.size();
    const Value decorating = evaluate(decorator);
    if (allOf(decorating, isTransparent)) {
        Value marked = function;
        for (Atom& atom : marked) {
            if (atom.is(Kind::Function) && !decorating.empty() && decorating.front().is(Kind::External))
                atom.name = decorating.front().name;
        }
        return marked;
    }
    // A decorator that could not be followed is reported once, and what it decorates is still audited.
    if (m_trace.steps.size() > steps && mayBe(decorating, Kind::Unknown))
        return function;
    const Value result = call(decorating, {.positional = {function}}, decorator);
    return result.empty() || mayBe(result, Kind::Unknown) || mayBe(result, Kind::Tensor) ? function : result;
}

CallArguments Follower::argumentsOf(const Node& call) {
    CallArguments arguments;
    for (const Node* argument : python::positionalArguments(call)) {
        if (argument->kind.ends_with("list_splat")) {
            spread(*argument, arguments);
        } else if (arguments.open) {
            merge(arguments.rest, evaluate(*argument));
        } else {
            arguments.positional.push_back(evaluate(*argument));
            arguments.texts.resize(arguments.positional.size());
            arguments.texts.back() = argument->text.substr(0, 200);
        }
    }
    for (const Node& argument : call["arguments"].children) {
        if (argument.is("keyword_argument"))
            arguments.keywords[std::string(argument["name"].text)] = evaluate(argument["value"]);
        else if (argument.is("dictionary_splat"))
            spread(argument, arguments);
    }
    return arguments;
}

void Follower::spread(const Node& splat, CallArguments& arguments) {
    const Value value = evaluate(splat.at(0));
    const bool keywords = splat.is("dictionary_splat");
    const bool container = value.size() == 1 && value.front().is(keywords ? Kind::Mapping : Kind::Sequence);
    const Object* object = container ? value.front().object : nullptr;
    if (object != nullptr && object->exact && (keywords || !arguments.open)) {
        spend(object->items.size(), splat);
        append(arguments.positional, object->items);
        arguments.keywords.insert(object->fields.begin(), object->fields.end());
        return;
    }
    arguments.open = true;
    arguments.fromCaller = arguments.fromCaller || (container && value.front().name == "caller");
    merge(arguments.rest, object != nullptr ? object->elements : elementsOf(value, splat));
}

Value Follower::call(const Value& callee, const CallArguments& arguments, const Node& at) {
    Value targets = callee.empty() ? valueOf(Kind::Unknown) : callee;
    if (targets.size() > 1)
        std::erase_if(targets, [](const Atom& atom) { return atom.is(Kind::None); });
    // Only one of the things that the name may stand for is called.
    const Paths before = std::exchange(m_paths, {});
    Paths after;
    Value result;
    for (const Atom& target : targets) {
        m_paths = before;
        nest(at, [&] { merge(result, callOne(target, arguments, at)); });
        after.add(m_paths);
    }
    m_paths = after;
    return result;
}

Value Follower::callOne(const Atom& callee, const CallArguments& arguments, const Node& at) {
    switch (callee.kind) {
    case Kind::Function:
        return callFunction(callee, arguments, at);
    case Kind::Partial: {
        CallArguments all = arguments;
        all.positional.insert(all.positional.begin(), callee.object->items.begin(), callee.object->items.end());
        all.texts.clear();
        all.keywords.insert(callee.object->fields.begin(), callee.object->fields.end());
        return call(callee.object->elements, all, at);
    }
    case Kind::Class:
        return instantiate(callee, arguments, at);
    case Kind::Instance:
        return call(classMember(callee, "__call__", at), arguments, at);
    case Kind::Jit:
        return compile(callee, arguments);
    case Kind::Kernel:
    case Kind::Launcher:
        launch(callee, arguments, at);
        return valueOf(Kind::None);
    case Kind::External:
        return callExternal(callee.name, arguments, at);
    case Kind::Plain: // a method of host data, a named tuple, or what `functools.wraps` returns
        if (arguments.positional.size() == 1 && mayBe(arguments.at(0), Kind::Function))
            return arguments.at(0);
        return tensorsIn(arguments.all()).empty() ? valueOf(Kind::Plain) : sequenceOf(arguments.all());
    default:
        if (callee.is(Kind::Unknown) && callee.object != nullptr)
            return callMethod(callee, arguments);
        return callUnknown(std::string((at.is("call") ? at["function"] : at).text), arguments, at);
    }
}

Value Follower::callFunction(const Atom& function, const CallArguments& arguments, const Node& at) {
    const Node& definition = *function.node;
    // A second round shows what recursion repeats.
    const auto rounds = std::count_if(m_frames.begin(), m_frames.end(),
                                      [&](const Frame& each) { return each.function == &definition; });
    if (rounds > 1)
        return valueOf(Kind::Unknown);
    const bool lambda = definition.is("lambda");
    const std::string name = lambda ? "lambda" : std::string(definition["name"].text);
    appendOnce(m_trace.entered, name);
    Object* scope = newObject();
    scope->parent = function.object;
    m_frames.push_back({.name = name, .scope = scope, .function = &definition, .calledAt = at.span.begin});
    const std::size_t launches = m_trace.launches.size();
    bindParameters(function, arguments);
    if (lambda)
        frame().returned = evaluate(definition["body"]);
    else
        run(definition["body"]);
    frame().exits.emplace_back((lambda ? definition : definition["name"]).span.begin, std::exchange(m_paths, {}));
    for (auto& [offset, paths] : frame().exits) {
        if (m_trace.launches.size() > launches) {
            m_returns.push_back({offset, siteOf(definition).chain});
            paths.blame(m_returns.size() - 1);
        }
        m_paths.add(paths);
    }
    Value result = frame().yielded.empty() ? frame().returned : sequenceOf(frame().yielded);
    m_frames.pop_back();
    // A function that only raises gives nothing, not even None.
    return result.empty() ? valueOf(m_paths.alive() ? Kind::None : Kind::Unknown) : result;
}

Value Follower::instantiate(const Atom& type, const CallArguments& arguments, const Node& at) {
    Object* object = newObject();
    object->parent = type.object;
    const Atom instance{.kind = Kind::Instance, .node = type.node, .object = object};
    if (const Value constructor = classMember(instance, "__init__", at); !constructor.empty()) {
        call(constructor, arguments, at);
        return {instance};
    }
    object->fields = arguments.keywords;
    object->elements = arguments.all();
    const Strings names = fieldNamesOf(*type.node);
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (index < arguments.positional.size())
            object->fields[names[index]] = arguments.positional[index];
        const auto field = object->fields.find(names[index]);
        object->items.push_back(field != object->fields.end() ? field->second : valueOf(Kind::Unknown));
    }
    object->exact = true;
    if (const Value finish = classMember(instance, "__post_init__", at); !finish.empty())
        call(finish, {}, at);
    return {instance};
}

/// Empty if neither the instance nor its class has that member.
Value Follower::classMember(const Atom& owner, const std::string& name, const Node& at) {
    const bool instance = owner.is(Kind::Instance);
    if (const auto field = owner.object->fields.find(name); instance && field != owner.object->fields.end())
        return field->second;
    const Atom type{.kind = Kind::Class, .node = owner.node, .object = instance ? owner.object->parent : owner.object};
    const Value* found = inherited(*type.object, name);
    Value value;
    for (const Atom& member : found != nullptr ? *found : Value()) {
        if (member.is(Kind::Function) && member.name == "classmethod")
            merge(value, partial({member}, {{type}}));
        else if (!member.is(Kind::Function) || !instance || member.name == "staticmethod")
            merge(value, {member});
        else if (member.name.ends_with("property"))
            merge(value, call({member}, {.positional = {{owner}}}, at));
        else
            merge(value, partial({member}, {{owner}}));
    }
    return value;
}

Value Follower::partial(const Value& function, std::vector<Value> items, Fields keywords) {
    Object* object = newObject();
    object->elements = function;
    object->items = std::move(items);
    object->fields = std::move(keywords);
    return {{.kind = Kind::Partial, .object = object}};
}

} // namespace kshelf::audit
