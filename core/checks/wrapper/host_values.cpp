#include "core/checks/wrapper/host_values.h"

#include "core/checks/wrapper/allowed_calls.h"
#include "core/ir/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace kshelf::audit {
namespace {

using ir::Kind;
using ir::Value;
using StepKind = ir::HostStep::Kind;

constexpr int deepestValue = 200;
constexpr int deepestKey = 8;

bool isView(std::string_view attribute) {
    return isOneOf(attribute, {"T", "mT", "H", "mH", "real", "imag", "data"});
}

Sort sortOfAttribute(Sort owner, std::string_view name) {
    if (owner == Sort::Plain || owner == Sort::Number || isOneOf(name, {"dtype", "device", "layout"}))
        return Sort::Plain;
    if (isOneOf(name, {"shape", "ndim", "itemsize", "nbytes"}))
        return name == "shape" ? Sort::List : Sort::Number;
    return owner == Sort::Tensor && isView(name) ? Sort::Tensor : Sort::Unknown;
}

Sort sortOfItem(Sort owner, Value index) {
    // The only list that the evaluator leaves unopened is a shape.
    if (owner == Sort::List)
        return index->is(Kind::Slice) ? Sort::List : Sort::Number;
    if (owner == Sort::Plain || owner == Sort::Number)
        return Sort::Plain;
    return owner == Sort::Tensor ? owner : Sort::Unknown;
}

Sort sortOfOperator(ir::Operator op, Sort first, Sort last) {
    if ((op >= ir::Operator::Equal && op <= ir::Operator::NotIn) ||
        (op >= ir::Operator::Not && op != ir::Operator::Abs))
        return Sort::Number;
    if (first == Sort::Plain || first == last)
        return first;
    return first == Sort::Tensor || last == Sort::Tensor ? Sort::Tensor : Sort::Unknown;
}

} // namespace

void HostValues::learnFrom(const ir::Block& block) {
    for (const ir::Statement& statement : block) {
        if (statement.kind == ir::Statement::Kind::Operation)
            learnFrom(m_code.operations[statement.index], m_host.stepOf(statement.index));
        learnFrom(statement.body);
        learnFrom(statement.orElse);
    }
}

void HostValues::learnFrom(const ir::Operation& operation, const ir::HostStep& step) {
    const ir::Arguments arguments{.list = operation.arguments};
    if (step.kind == StepKind::Attribute &&
        isOneOf(operation.name, {"shape", "ndim", "dim", "dtype", "stride", "is_contiguous", "T"}))
        learn(step.subject);
    if (step.kind == StepKind::Function && isOfTorch(operation.name) && operation.name.ends_with("_like"))
        learn(arguments.at(0));
    for (std::size_t index = 0; index < step.launch.parameters.size(); ++index) {
        if (step.launch.parameters[index].isMemory())
            learn(arguments.find(step.launch.parameters[index].name, index));
    }
}

/// `tensor` may be null. Of a choice nothing is learnt: the use may be for only one of its alternatives.
void HostValues::learn(Value tensor) {
    if (tensor == nullptr || tensor->is(Kind::Choice))
        return;
    m_tensors.insert(keyOf(tensor));
    if (tensor->is(Kind::Operator) || (tensor->is(Kind::Item) && tensor->items[1]->is(Kind::Slice)))
        m_tensorExpressions.emplace(tensor->span.begin, tensor->span.end);
}

bool HostValues::givesTensor(Span expression) const {
    return m_tensorExpressions.contains({expression.begin, expression.end});
}

std::string HostValues::keyOf(Value value, int depth) const {
    if (value->is(Kind::Unknown) || depth > deepestKey)
        return fmt::format("{}", static_cast<const void*>(value));
    if (value->is(Kind::Result)) {
        const ir::Operation& operation = m_code.operations[value->integer];
        const ir::HostStep& step = m_host.stepOf(value->integer);
        const bool readsMetadata = step.kind == StepKind::Method
                                       ? isMetadataMethod(operation.name)
                                       : readsNoData(operation.name) && !isOfTorch(operation.name);
        if (!readsMetadata || operation.arguments.size() > 2)
            return fmt::format("%{}", value->integer);
        std::string key =
            fmt::format("{}({}", operation.name, step.subject != nullptr ? keyOf(step.subject, depth + 1) : "");
        for (const ir::Argument& argument : operation.arguments)
            key += ',' + keyOf(argument.value, depth + 3);
        return key + ')';
    }
    std::string key = fmt::format("{}.{}.{}.{}.{}(", static_cast<int>(value->kind), static_cast<int>(value->op),
                                  value->integer, value->real, value->text);
    // The elements of one list are taken to be alike.
    const bool isAnyElement =
        value->is(Kind::Item) && (value->items[1]->is(Kind::Unknown) || value->items[1]->is(Kind::Variable));
    for (const Value item : isAnyElement ? value->items.first(1) : value->items)
        key += keyOf(item, depth + 1) + ',';
    return key + ')';
}

/// Through choices and loop variables.
ir::Values HostValues::alternativesOf(Value value) const {
    ir::Values found;
    ir::Values pending{value};
    std::set<long long> variables;
    while (!pending.empty()) {
        const Value next = pending.back();
        pending.pop_back();
        if (next->is(Kind::Choice))
            std::ranges::copy(next->alternatives(), std::back_inserter(pending));
        else if (!next->is(Kind::Variable) || m_code.variables[next->integer].isCounter)
            found.push_back(next);
        else if (variables.insert(next->integer).second)
            std::ranges::copy(m_code.variables[next->integer].sources, std::back_inserter(pending));
    }
    return found;
}

Sort HostValues::sortOf(Value value) {
    // A value that a loop computes from itself is unknown to itself.
    const auto [known, isNew] = m_sorts.emplace(value, Sort::Unknown);
    if (!isNew || m_depth > deepestValue)
        return known->second;
    ++m_depth;
    std::set<Sort> sorts;
    for (const Value alternative : alternativesOf(value))
        sorts.insert(sortOfOne(alternative));
    --m_depth;
    // It is a tensor if it may be one, and can be nothing that the same code would be harmless on.
    if (sorts.contains(Sort::Tensor)) {
        sorts.erase(Sort::Unknown);
        sorts.erase(Sort::None);
    }
    return m_sorts[value] = sorts.size() == 1 ? *sorts.begin() : Sort::Unknown;
}

Sort HostValues::sortOfOne(Value value) {
    Sort sort = Sort::Unknown;
    switch (value->kind) {
    case Kind::None:
        return Sort::None;
    case Kind::Boolean:
    case Kind::Integer:
    case Kind::Real:
    case Kind::Variable:
        return Sort::Number;
    case Kind::Text:
        return Sort::Plain;
    case Kind::Name:
        return ir::dtypeOf(value).empty() && value->text != "os.environ" ? Sort::Unknown : Sort::Plain;
    case Kind::List:
    case Kind::Sequence:
        return Sort::List;
    case Kind::Record:
        return value->text == "dict" ? Sort::Dictionary : value->text == "range" ? Sort::List : Sort::Object;
    case Kind::Parameter:
        sort = m_host.sortOfParameter(value);
        break;
    case Kind::Result:
        sort = sortOfResult(value->integer);
        break;
    case Kind::Attribute:
        sort = sortOfAttribute(sortOf(value->items[0]), value->text);
        break;
    case Kind::Item:
        sort = sortOfItem(sortOf(value->items[0]), value->items[1]);
        break;
    case Kind::Operator:
        sort = sortOfOperator(value->op, sortOf(value->items.front()), sortOf(value->items.back()));
        break;
    default:
        return Sort::Unknown;
    }
    return sort == Sort::Unknown && m_tensors.contains(keyOf(value)) ? Sort::Tensor : sort;
}

Sort HostValues::sortOfResult(std::size_t index) {
    const ir::Operation& operation = m_code.operations[index];
    const ir::HostStep& step = m_host.stepOf(index);
    const std::string_view word = lastWordOf(operation.name);
    if (givesStream(operation.name))
        return Sort::Stream;
    if (step.kind == StepKind::Function) {
        if (word == "len" || operation.name.starts_with("math."))
            return Sort::Number;
        if (operation.name.starts_with("itertools.") || isOneOf(word, {"getattr", "min", "max", "replace"}))
            return isOfTorch(operation.name) ? Sort::Tensor : Sort::Unknown;
        if (isAllowedFunction(operation.name) || givesHostData(word))
            return Sort::Plain;
        return isOfTorch(operation.name) ? Sort::Tensor : Sort::Unknown;
    }
    if (step.kind != StepKind::Method)
        return Sort::Unknown;
    const Sort owner = sortOf(step.subject);
    if (isMetadataMethod(word))
        return isOneOf(word, {"size", "stride"}) && operation.arguments.empty() ? Sort::List : Sort::Number;
    if (owner == Sort::Plain || owner == Sort::Number || givesHostData(word))
        return Sort::Plain;
    const bool isOfTensors =
        isOneOf(word, {"to", "contiguous", "reshape", "view", "float", "half", "transpose", "permute"});
    return owner == Sort::Tensor || isOfTensors ? Sort::Tensor : Sort::Unknown;
}

std::set<std::size_t> HostValues::sourcesOf(ir::Values pending) const {
    std::set<std::size_t> sources;
    std::unordered_set<Value> seen;
    while (!pending.empty()) {
        const Value next = pending.back();
        pending.pop_back();
        if (next == nullptr || !seen.insert(next).second || (next->is(Kind::Attribute) && !isView(next->text)))
            continue;
        std::ranges::copy(next->is(Kind::Choice) ? next->alternatives() : next->items, std::back_inserter(pending));
        if (next->is(Kind::Variable))
            std::ranges::copy(m_code.variables[next->integer].sources, std::back_inserter(pending));
        const ir::Operation* const operation = next->is(Kind::Result) ? &m_code.operations[next->integer] : nullptr;
        if (operation == nullptr || isMetadataMethod(operation->name) || operation->name == "builtins.len")
            continue;
        sources.insert(next->integer);
        if (operation->name.ends_with("_like") || operation->name.starts_with("new_"))
            continue;
        pending.push_back(m_host.stepOf(next->integer).subject);
        std::ranges::transform(operation->arguments, std::back_inserter(pending), &ir::Argument::value);
    }
    return sources;
}

} // namespace kshelf::audit
