#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follower.h"

#include <charconv>

namespace kshelf::audit {

using python::Node;

namespace {

constexpr std::size_t longestOrigin = 200;

/// A name for a part of an unknown value. A loop can nest parts without end, so a long name is given up.
std::string partOf(const std::string& origin, const std::string& part) {
    return origin.empty() || origin.size() > longestOrigin ? std::string() : origin + part;
}

std::optional<std::size_t> positionIn(const Object& sequence, std::string_view index) {
    long long position = 0;
    const auto [end, failure] = std::from_chars(index.data(), index.data() + index.size(), position);
    const auto size = static_cast<long long>(sequence.items.size());
    if (failure != std::errc() || end != index.data() + index.size() || position >= size || position < -size)
        return std::nullopt;
    return position < 0 ? position + size : position;
}

/// Lists take one index or one slice; only a tensor takes several with a slice among them, or `...`, or `None`.
bool indexesLikeTensor(const Node& subscript) {
    const bool several = subscript.children.size() > 2;
    return anyOf(subscript.children, [&](const Node& index) {
        return index.role == "subscript" && (index.is("ellipsis") || (several && index.is("slice")));
    });
}

} // namespace

Value Follower::evaluate(const Node& expression) {
    const std::string_view kind = expression.kind;
    if (isOneOf(kind, {"integer", "float", "true", "false"}))
        return valueOf(Kind::Number, std::string(expression.text));
    if (kind == "none" || !expression)
        return valueOf(Kind::None);
    Value value;
    nest(expression, [&] { value = kind == "identifier" ? lookUp(expression.text) : evaluateCompound(expression); });
    spend(value.size() * value.size() / 32, expression);
    return withEvidence(std::move(value));
}

Value Follower::evaluateCompound(const Node& expression) {
    using Evaluator = Value (Follower::*)(const Node&);
    static const std::map<std::string_view, Evaluator> evaluators{
        {"assignment", &Follower::assignment},
        {"augmented_assignment", &Follower::assignment},
        {"named_expression", &Follower::assignment},
        {"boolean_operator", &Follower::choice},
        {"conditional_expression", &Follower::choice},
        {"comparison_operator", &Follower::comparison},
        {"dictionary", &Follower::dictionary},
        {"expression_list", &Follower::collection},
        {"list", &Follower::collection},
        {"set", &Follower::collection},
        {"tuple", &Follower::collection},
        {"subscript", &Follower::subscript},
    };
    const std::string_view kind = expression.kind;
    if (const auto found = evaluators.find(kind); found != evaluators.end())
        return (this->*found->second)(expression);
    if (kind == "call") {
        const Value callee = evaluate(expression["function"]);
        return call(callee, argumentsOf(expression), expression);
    }
    if (kind == "attribute")
        return attribute(evaluate(expression["object"]), std::string(expression["attribute"].text),
                         expression["attribute"]);
    if (kind == "binary_operator")
        return arithmetic(expression, {evaluate(expression["left"]), evaluate(expression["right"])});
    if (kind == "unary_operator")
        return arithmetic(expression, {evaluate(expression["argument"])});
    if (kind == "not_operator") {
        const auto truth = truthOf(condition(expression["argument"]));
        return valueOf(Kind::Number, !truth ? "" : *truth ? "False" : "True");
    }
    if (kind.ends_with("_comprehension") || kind == "generator_expression")
        return comprehension(expression);
    if (kind == "lambda")
        return {{.kind = Kind::Function, .node = &expression, .object = frame().scope}};
    if (isOneOf(kind, {"parenthesized_expression", "await"}))
        return evaluate(expression.at(0));
    if (kind == "yield") {
        const Value value = evaluate(expression.at(0));
        merge(frame().yielded, expression.text.starts_with("yield from") ? elementsOf(value, expression) : value);
        return valueOf(Kind::Unknown);
    }
    for (const Node& part : expression.children)
        evaluate(part);
    return valueOf(Kind::Plain, std::string(python::stringContent(expression).substr(0, longestOrigin)));
}

Value Follower::condition(const Node& expression) {
    if (expression.is("boolean_operator") || expression.is("parenthesized_expression")) {
        Value value = evaluate(expression);
        return expression.at(0).is("identifier") && expression.children.size() == 1 ? value : valueOf(Kind::Number);
    }
    Value value = evaluate(expression);
    if (isTensor(value) && expression.is("identifier"))
        recordUse(Step::Kind::Read, expression, expression.text);
    return value;
}

/// `a if c else b`, `a and b`, `a or b`.
Value Follower::choice(const Node& expression) {
    const bool ternary = expression.is("conditional_expression");
    const Node& tested = ternary ? expression.at(1) : expression["left"];
    const Value truth = condition(tested);
    const bool holds = ternary || expression["operator"].text == "and";
    const State before = save(expression);
    test(tested, holds, truth);
    Value value = evaluate(ternary ? expression.at(0) : expression["right"]);
    State after = save(expression);
    restore(before);
    test(tested, !holds, truth);
    merge(value, ternary ? evaluate(expression.at(2)) : truth);
    join(after, save(expression));
    restore(after);
    return value;
}

Value Follower::collection(const Node& expression) {
    CallArguments parts;
    for (const Node& item : expression.children) {
        if (item.kind.ends_with("list_splat"))
            spread(item, parts);
        else
            (parts.open ? parts.keywords[originAt(item)] : parts.positional.emplace_back()) = evaluate(item);
    }
    return parts.open ? sequenceOf(parts.all()) : tupleOf(std::move(parts.positional));
}

Value Follower::dictionary(const Node& expression) {
    Object* object = newObject();
    object->exact = true;
    for (const Node& pair : expression.children) {
        if (!pair.is("pair")) {
            CallArguments more;
            spread(pair, more);
            object->absorb(more.all());
            continue;
        }
        evaluate(pair["key"]);
        const Value value = evaluate(pair["value"]);
        const std::string key(python::stringContent(pair["key"]));
        merge(object->elements, value);
        if (key.empty())
            object->exact = false;
        else
            object->fields[key] = value;
    }
    return {{.kind = Kind::Mapping, .object = object}};
}

Value Follower::comprehension(const Node& expression) {
    Object* const outer = frame().scope;
    frame().scope = newObject();
    frame().scope->parent = outer;
    const Node& body = expression["body"];
    Value elements;
    for (const Node& clause : expression.children) {
        if (clause.is("for_in_clause"))
            assign(clause["left"], elementsOf(evaluate(clause["right"]), clause["right"]));
        else if (clause.is("if_clause"))
            condition(clause.at(0));
    }
    repeat(expression, [&] {
        evaluate(body["key"]);
        merge(elements, evaluate(body.is("pair") ? body["value"] : body));
    });
    frame().scope = outer;
    Value result = sequenceOf(elements);
    if (body.is("pair"))
        result.front().kind = Kind::Mapping;
    return result;
}

Value Follower::assignment(const Node& expression) {
    const bool named = expression.is("named_expression");
    const Node& target = expression[named ? "name" : "left"];
    const Node& source = expression[named ? "value" : "right"];
    if (!source)
        return {};
    Value value = evaluate(source);
    if (expression.is("augmented_assignment")) {
        const Value old = evaluate(target);
        for (const Atom& atom : old) {
            if (atom.is(Kind::Sequence))
                atom.object->absorb(elementsOf(value, source));
        }
        value = arithmetic(expression, {old, value});
    }
    assign(target, value);
    return value;
}

Value Follower::arithmetic(const Node& expression, const std::vector<Value>& operands) {
    const auto some = [&](Kind kind) { return anyOf(operands, [&](const Value& one) { return mayBe(one, kind); }); };
    const std::string_view sign = expression["operator"].text;
    if (sign == "%" && mayBe(operands.front(), Kind::Plain))
        return valueOf(Kind::Plain);
    Value parts;
    if (anyOf(operands, isTensor) || (some(Kind::Unknown) && m_tensors.contains(originAt(expression)))) {
        recordUse(Step::Kind::Arithmetic, expression["operator"], expression.text);
        parts = valueOf(Kind::Tensor);
        for (const Value& operand : operands)
            merge(parts, tensorsIn(operand));
        return parts;
    }
    if (!some(Kind::Sequence)) {
        const Kind kind = some(Kind::Unknown) ? Kind::Unknown : some(Kind::Plain) ? Kind::Plain : Kind::Number;
        return valueOf(kind, kind == Kind::Unknown ? originAt(expression) : "");
    }
    for (const Value& operand : operands) {
        if (mayBe(operand, Kind::Sequence) || !sign.starts_with('*'))
            merge(parts, elementsOf(operand, expression));
    }
    return sequenceOf(parts);
}

Value Follower::comparison(const Node& expression) {
    bool onData = true;
    std::vector<Value> operands;
    for (const Node& part : expression.children) {
        if (part.role == "operators")
            onData = onData && isOneOf(part.text, {"<", "<=", ">", ">=", "==", "!="});
        else
            operands.push_back(evaluate(part));
        onData = onData && !part.is("none");
    }
    if (onData && anyOf(operands, isTensor))
        recordUse(Step::Kind::Arithmetic, expression.at(1), expression.text);
    return valueOf(Kind::Number);
}

Value Follower::subscript(const Node& expression) {
    const Value owner = evaluate(expression["value"]);
    std::vector<Value> keys;
    for (const Node& index : expression.children) {
        if (index.role == "subscript")
            keys.push_back(evaluate(index));
    }
    const bool slices = expression.at(1).is("slice") && m_tensors.contains(originAt(expression));
    if (isTensor(owner) || (mayBe(owner, Kind::Unknown) && (slices || indexesLikeTensor(expression)))) {
        recordUse(Step::Kind::Index, expression, expression.text);
        Value view = valueOf(Kind::Tensor);
        merge(view, tensorsIn(owner));
        return view;
    }
    const Value key = keys.size() == 1 ? keys.front() : tupleOf(keys);
    Value value;
    for (const Atom& atom : owner)
        merge(value, itemOf(atom, expression, key));
    return value;
}

Value Follower::itemOf(const Atom& owner, const Node& expression, const Value& key) {
    const bool slice = expression.at(1).is("slice");
    switch (owner.kind) {
    case Kind::Kernel:
    case Kind::External: {
        if (owner.name == "os.environ")
            return valueOf(Kind::Plain);
        Object* object = newObject();
        object->elements = {owner};
        object->items = {key};
        return {{.kind = Kind::Launcher, .node = &expression, .object = object}};
    }
    case Kind::Sequence:
    case Kind::Instance:
        if (const auto position = positionIn(*owner.object, expression.at(1).text))
            return owner.object->items[*position];
        return slice ? sequenceOf(owner.object->elements) : owner.object->elements;
    case Kind::Mapping:
        if (const auto field = owner.object->fields.find(key.empty() ? "" : key.front().name);
            key.size() == 1 && field != owner.object->fields.end())
            return field->second;
        return owner.object->elements;
    case Kind::Unknown:
        // Items at different literal keys need not be of one kind.
        if (!slice && isOneOf(expression.at(1).kind, {"integer", "string"}))
            return valueOf(Kind::Unknown, partOf(owner.name, '[' + std::string(expression.at(1).text) + ']'));
        return valueOf(Kind::Unknown, slice ? originAt(expression) : partOf(owner.name, "[]"));
    case Kind::Plain:
        return valueOf(Kind::Plain);
    default:
        return {};
    }
}

Value Follower::elementsOf(const Value& value, const Node& at) {
    if (isTensor(value)) {
        recordUse(Step::Kind::Iteration, at, at.text);
        return tensorsIn(value);
    }
    Value elements;
    for (const Atom& atom : value) {
        if (atom.is(Kind::Sequence) || atom.is(Kind::Instance))
            merge(elements, atom.object->elements);
        else if (atom.is(Kind::Unknown))
            merge(elements, valueOf(Kind::Unknown, partOf(atom.name, "[]")));
        else if (!atom.is(Kind::None) && !atom.is(Kind::Tensor) && !atom.is(Kind::Number))
            merge(elements, valueOf(Kind::Plain));
    }
    return withEvidence(elements);
}

Value Follower::attribute(const Value& owner, const std::string& name, const Node& at) {
    if (owner.size() == 1 && isOneOf(name, {"shape", "ndim", "dim", "dtype", "stride", "is_contiguous", "T"}))
        learnTensor(owner);
    Value value;
    for (const Atom& atom : owner.empty() ? valueOf(Kind::Unknown) : owner)
        merge(value, memberOf(atom, name, at));
    return value;
}

Value Follower::memberOf(const Atom& owner, const std::string& name, const Node& at) {
    switch (owner.kind) {
    case Kind::External:
        return valueOf(Kind::External, owner.name.substr(0, longestOrigin) + '.' + name);
    case Kind::Class:
    case Kind::Instance:
        if (Value member = classMember(owner, name, at); !member.empty())
            return member;
        break;
    case Kind::None:
        return {};
    case Kind::Tensor:
    case Kind::Unknown:
        if (name == "shape")
            return sequenceOf(valueOf(Kind::Number));
        if (isOneOf(name, {"ndim", "itemsize", "nbytes"}))
            return valueOf(Kind::Number);
        if (isOneOf(name, {"dtype", "device", "layout"}))
            return valueOf(Kind::Plain);
        if (isOneOf(name, {"T", "mT", "H", "mH"}) || (owner.is(Kind::Tensor) && isOneOf(name, {"real", "imag"}))) {
            recordUse(Step::Kind::View, at, '.' + name);
            return valueOf(Kind::Tensor, owner.is(Kind::Tensor) ? owner.name : "");
        }
        if (owner.is(Kind::Tensor) && name == "data")
            return {owner};
        break;
    case Kind::Number:
    case Kind::Plain:
        if (name != "synchronize")
            return valueOf(Kind::Plain);
        break;
    default:
        break;
    }
    Object* object = newObject();
    object->elements = {owner};
    object->member = name;
    return {{.name = partOf(owner.is(Kind::Unknown) ? owner.name : "", '.' + name), .node = &at, .object = object}};
}

} // namespace kshelf::audit
