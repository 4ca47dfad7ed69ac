#include "core/base/algorithms.h"
#include "core/kernel/anatomy/arithmetic.h"
#include "core/kernel/anatomy/builtins.h"
#include "core/kernel/anatomy/device.h"
#include "core/kernel/anatomy/interpreter.h"

#include <array>
#include <utility>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;
using python::Node;

Value truthValue(std::optional<bool> truth, const Marks& marks) {
    return (truth ? Value::of(*truth ? 1 : 0) : Value()).markedWith(marks);
}

} // namespace

Value Interpreter::evaluate(const Node& expression) {
    static const std::unordered_map<std::string_view, Value (Interpreter::*)(const Node&)> forms{
        {"identifier", &Interpreter::evaluateName},
        {"attribute", &Interpreter::evaluateAttribute},
        {"call", &Interpreter::evaluateCall},
        {"subscript", &Interpreter::evaluateSubscript},
        {"generic_type", &Interpreter::evaluateSubscript},
        {"unary_operator", &Interpreter::evaluateUnary},
        {"not_operator", &Interpreter::evaluateUnary},
        {"binary_operator", &Interpreter::evaluateBinary},
        {"boolean_operator", &Interpreter::evaluateBoolean},
        {"comparison_operator", &Interpreter::evaluateComparison},
        {"conditional_expression", &Interpreter::evaluateConditional},
        {"parenthesized_expression", &Interpreter::evaluateInner},
        {"type", &Interpreter::evaluateInner},
        {"list", &Interpreter::evaluateList},
        {"tuple", &Interpreter::evaluateList},
        {"expression_list", &Interpreter::evaluateList},
        {"dictionary", &Interpreter::evaluateDictionary},
        {"list_comprehension", &Interpreter::evaluateComprehension},
        {"generator_expression", &Interpreter::evaluateComprehension},
        {"named_expression", &Interpreter::evaluateNamed},
        {"lambda", &Interpreter::makeFunction},
    };
    // Walking a value costs as much as evaluating a few expressions.
    constexpr std::size_t partsPerStep = 8;
    const Step step(*this);
    const auto form = forms.find(expression.kind);
    Value value = form != forms.end() ? (this->*form->second)(expression) : evaluateLiteral(expression);
    spend((value.weight() + value.buffers.size()) / partsPerStep);
    return value;
}

Value Interpreter::evaluateName(const Node& expression) {
    return lookUp(expression.text);
}

Value Interpreter::evaluateInner(const Node& expression) {
    return evaluate(expression.at(0));
}

Value Interpreter::evaluateLiteral(const Node& expression) {
    if (expression.is("integer") || expression.is("float"))
        return numberFrom(expression.text);
    if (expression.is("true") || expression.is("false"))
        return truthValue(expression.is("true"), {});
    if (expression.is("none"))
        return {.kind = Kind::None};
    if (expression.is("ellipsis"))
        return Value::named(Kind::Word, "...");
    const std::string_view content = python::stringContent(expression);
    if (expression.is("string") && !contains(content, "\\") && (!content.empty() || expression.children.size() == 2))
        return Value::named(Kind::Text, std::string(content));
    return {};
}

Value Interpreter::evaluateAttribute(const Node& expression) {
    return attributeOf(evaluate(expression.at(0)), expression["attribute"].text);
}

Value Interpreter::attributeOf(const Value& object, std::string_view name) {
    if (object.is(Kind::Foreign))
        return valueOfPath(object.text + '.' + std::string(name));
    if (object.is(Kind::Word))
        return Value::named(Kind::Word, object.text + '.' + std::string(name));
    if (const Value* field = object.is(Kind::Record) ? object.field(name) : nullptr)
        return field->markedWith(object.marks);
    if (object.is(Kind::TileType) && isOneOf(name, {"shape", "dtype"}))
        return object.item(name == "shape" ? 0 : 1);
    if (m_device != nullptr && (object.is(Kind::Tensor) || object.is(Kind::Tile)))
        return m_device->attributeOf(object, name);
    // A field of something that holds tiles may be any of them.
    return {.buffers = name == "shape" ? Buffers() : object.buffers, .marks = object.marks};
}

Value Interpreter::evaluateSlice(const Value& list, const Node& slice) {
    std::array<Value, 3> bounds{};
    bounds.fill({.kind = Kind::None});
    std::size_t position = 0;
    std::size_t offset = 0;
    for (const Node& bound : slice.children) {
        const std::string_view gap = slice.text.substr(offset, bound.span.begin - slice.span.begin - offset);
        position += std::count(gap.begin(), gap.end(), ':');
        bounds.at(std::min<std::size_t>(position, 2)) = evaluate(bound);
        offset = bound.span.end - slice.span.begin;
    }
    return list.is(Kind::List) ? sliceOf(list, bounds[0], bounds[1], bounds[2]) : Value();
}

Value Interpreter::evaluateSubscript(const Node& expression) {
    Value container = evaluate(expression.at(0));
    const bool generic = expression.is("generic_type");
    const auto& nodes = generic ? expression.at(1).children : expression.children;
    if (container.is(Kind::List) && expression.at(1).is("slice"))
        return evaluateSlice(container, expression.at(1));

    Values indices;
    bool sliced = false;
    for (std::size_t index = generic ? 0 : 1; index < nodes.size(); ++index) {
        sliced = sliced || nodes[index].is("slice");
        indices.push_back(nodes[index].is("slice") ? evaluateSlice({}, nodes[index]) : evaluate(nodes[index]));
    }
    if (container.is(Kind::Word)) {
        Value annotation = Value::compound(Kind::Annotation, std::move(indices));
        annotation.text = container.text;
        return annotation;
    }
    if (container.is(Kind::List) || container.is(Kind::Record))
        return itemOf(container, indices.size() == 1 ? indices.front() : Value::list(indices));
    if (container.is(Kind::Group))
        return {.kind = Kind::Tile, .buffers = container.buffers};
    if (!container.is(Kind::Tile) && !container.is(Kind::Tensor))
        return {.buffers = container.buffers, .marks = container.marks};
    if (sliced)
        return {.kind = container.kind, .text = "slice", .buffers = container.buffers};
    if (m_device != nullptr)
        m_device->accessElement(container, expression, false);
    return {};
}

Value Interpreter::evaluateUnary(const Node& expression) {
    const Value operand = evaluate(expression["argument"]);
    if (expression.is("unary_operator"))
        return applyUnary(expression["operator"].text, operand);
    const auto truth = operand.truth();
    return truthValue(truth ? std::optional(!*truth) : std::nullopt, operand.marks);
}

Value Interpreter::evaluateBinary(const Node& expression) {
    const Value left = evaluate(expression["left"]);
    const Value right = evaluate(expression["right"]);
    const std::string_view operation = expression["operator"].text;
    Value result = applyBinary(operation, left, right);
    if (m_device != nullptr && operation == "//")
        m_device->divide(left, right, expression, result);
    return result;
}

Value Interpreter::evaluateBoolean(const Node& expression) {
    Value left = evaluate(expression["left"]);
    const auto truth = left.truth();
    if (truth == (expression["operator"].text == "or"))
        return left;
    const Value right = evaluate(expression["right"]);
    return truth ? right.markedWith(left.marks) : unknownFrom({left, right});
}

Value Interpreter::evaluateComparison(const Node& expression) {
    Value left = evaluate(expression.at(0));
    Marks marks = left.marks;
    std::optional<bool> result = true;
    std::string operation;
    for (std::size_t index = 1; index < expression.children.size(); ++index) {
        const Node& part = expression.at(index);
        if (part.role == "operators") {
            operation += part.text;
            continue;
        }
        Value right = evaluate(part);
        marks |= right.marks;
        const auto holds = compare(std::exchange(operation, {}), left, right);
        if (!holds.value_or(true))
            return truthValue(false, marks);
        if (!holds)
            result.reset();
        left = std::move(right);
    }
    return truthValue(result, marks);
}

Value Interpreter::evaluateConditional(const Node& expression) {
    const Value condition = evaluate(expression.at(1));
    if (const auto truth = condition.truth())
        return evaluate(expression.at(*truth ? 0 : 2)).markedWith(condition.marks);
    const Value first = evaluate(expression.at(0));
    return either(first, evaluate(expression.at(2))).markedWith(condition.marks);
}

Value Interpreter::evaluateList(const Node& expression) {
    Values items;
    bool complete = true;
    for (const Node& child : expression.children) {
        const bool spread = child.is("list_splat");
        Value item = evaluate(spread ? child.at(0) : child);
        complete = complete && (!spread || item.is(Kind::List));
        if (spread && item.is(Kind::List))
            append(items, item.items());
        else
            items.push_back(std::move(item));
    }
    return complete ? Value::list(std::move(items)) : unknownFrom(items);
}

Value Interpreter::evaluateDictionary(const Node& expression) {
    Values keys;
    Values items;
    for (const Node& pair : expression.children) {
        keys.push_back(evaluate(pair["key"]));
        items.push_back(evaluate(pair["value"]));
    }
    if (anyOf(keys, [](const Value& key) { return key.is(Kind::Unknown); }))
        return unknownFrom(items);
    Value dictionary = Value::compound(Kind::Record, std::move(items), std::move(keys));
    dictionary.text = "dict";
    return dictionary;
}

/// False if it is not known which items there are.
bool Interpreter::comprehend(const Node& expression, std::size_t clause, Values& items) {
    const Step step(*this);
    const Node& current = expression.at(clause);
    if (!current) {
        items.push_back(evaluate(expression["body"]));
        return true;
    }
    if (current.is("if_clause")) {
        const auto truth = evaluate(current.at(0)).truth();
        return truth && (!*truth || comprehend(expression, clause + 1, items));
    }
    const Value sequence = evaluate(current["right"]);
    if (!sequence.is(Kind::List)) {
        // Once with an unknown item, so that a tile declared here is not missed.
        assign(current["left"], unknownFrom({sequence}), SIZE_MAX);
        comprehend(expression, clause + 1, items);
        return false;
    }
    bool known = true;
    for (const Value& item : sequence.items()) {
        assign(current["left"], item.markedWith(sequence.marks), SIZE_MAX);
        known = comprehend(expression, clause + 1, items) && known;
    }
    return known;
}

Value Interpreter::evaluateComprehension(const Node& expression) {
    Frame inner{.scope = &newScope(&scope())};
    Frame* outer = std::exchange(m_frame, &inner);
    Values items;
    const bool known = comprehend(expression, 1, items);
    m_frame = outer;
    return known ? Value::list(std::move(items)) : unknownFrom(items);
}

Value Interpreter::evaluateNamed(const Node& expression) {
    Value value = evaluate(expression["value"]);
    bind(expression["name"].text, loosened(value));
    return value;
}

} // namespace kshelf::folding
