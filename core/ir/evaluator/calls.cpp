// Calls, and the inlining of Python functions.
#include "core/base/phrase.h"
#include "core/ir/evaluator/evaluator.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace kshelf::ir {
namespace {

using ParameterKind = python::Parameter::Kind;

constexpr int deepestRecursion = 32;

python::List<python::Parameter> parametersOf(const python::Node& definition) {
    const auto* lambda = definition.as<python::Lambda>();
    return lambda != nullptr ? lambda->parameters : definition.as<python::FunctionDef>()->parameters;
}

} // namespace

Value Evaluator::evaluateCall(const python::Call& expression, const python::Expr* target) {
    const Value callee = evaluate(*expression.function);
    Arguments arguments{.span = expression.span, .calleeSpan = expression.function->span, .target = target};
    arguments.list.reserve(expression.arguments.size() + expression.keywords.size());
    for (const python::Expr* argument : expression.arguments)
        addArgument(arguments, *argument);
    for (const python::Keyword& keyword : expression.keywords)
        addKeyword(arguments, keyword);
    return call(callee, arguments);
}

void Evaluator::addArgument(Arguments& arguments, const python::Expr& argument) {
    const auto* starred = argument.as<python::Starred>();
    const Value value = evaluate(starred != nullptr ? *starred->value : argument);
    const Value elements = starred != nullptr ? elementsOf(value, argument.span) : terms().list({&value, 1});
    if (elements != nullptr && elements->is(Kind::List) && arguments.rest == nullptr) {
        for (const Value element : elements->items)
            arguments.list.push_back({.value = element, .span = argument.span});
        return;
    }
    // From here on, no argument has a known position.
    const Value element = anyElementOf(elements != nullptr ? elements : value, argument.span);
    arguments.rest = arguments.rest != nullptr ? anyOf({arguments.rest, element}, argument.span) : element;
}

void Evaluator::addKeyword(Arguments& arguments, const python::Keyword& keyword) {
    const Value value = evaluate(*keyword.value);
    if (!keyword.name.empty())
        return arguments.list.push_back({.keyword = keyword.name, .value = value, .span = keyword.value->span});
    const Object* const dict = objectOf(value, Object::Type::Dict);
    const Value pairs = dict != nullptr ? contentsOf(*dict, keyword.span) : nullptr;
    const auto isNamed = [](Value pair) { return pair->is(Kind::List) && pair->items[0]->is(Kind::Text); };
    if (pairs != nullptr && pairs->is(Kind::List) && std::ranges::all_of(pairs->items, isNamed)) {
        for (const Value pair : pairs->items)
            arguments.list.push_back({.keyword = pair->items[0]->text, .value = pair->items[1], .span = keyword.span});
    } else if (arguments.rest == nullptr) {
        arguments.rest = unknown(keyword.span);
    }
}

Value Evaluator::call(Value callee, const Arguments& arguments) {
    if (!spend(arguments.span))
        return unknown(arguments.span);
    if (callee->is(Kind::Choice))
        return distribute(callee, arguments.span,
                          [&](Value one) { return one->is(Kind::None) ? nullptr : call(one, arguments); });
    ++m_depth;
    Value result = callee->is(Kind::Name) ? callBuiltin(callee->text, arguments) : nullptr;
    const Object* const object = callee->is(Kind::Object) ? callee->object : nullptr;
    if (object != nullptr && object->is(Object::Type::Function) && object->decorators.empty()) {
        result = inlineCall(*object, arguments);
    } else if (object != nullptr && object->is(Object::Type::Class)) {
        result = instantiate(callee, arguments);
    } else if (object != nullptr && object->is(Object::Type::Method)) {
        result = callMethod(object->owner, object->name, arguments);
    } else if (object != nullptr && object->is(Object::Type::Partial)) {
        Arguments all = arguments;
        all.list = object->bound;
        std::erase_if(all.list, [&](const Argument& early) {
            return !early.keyword.empty() && arguments.find(early.keyword) != nullptr;
        });
        std::ranges::copy(arguments.list, std::back_inserter(all.list));
        result = call(object->owner, all);
    } else if (object != nullptr && object->is(Object::Type::Instance)) {
        if (const Value method = memberOf(callee, "__call__", arguments.span))
            result = call(method, arguments);
    }
    result = result != nullptr ? result : m_domain->call(callee, arguments);
    --m_depth;
    return result;
}

/// Recursion on constants ends by itself. Recursion that a run decides is followed once.
bool Evaluator::isRunawayRecursion(const python::Node& definition) const {
    int calls = 0;
    int undecided = 0;
    for (const Activation* each = m_activation; each != nullptr; each = each->caller) {
        calls += each->definition == &definition ? 1 : 0;
        undecided += each->definition == &definition && each->branches < m_assumptions.size() ? 1 : 0;
    }
    return calls >= deepestRecursion || undecided > 1;
}

Value Evaluator::inlineCall(const Object& function, const Arguments& arguments, Call::Kind kind) {
    if (isRunawayRecursion(*function.definition)) {
        addGap({arguments.span, phrase("`{}` is recursive, so it was not followed to its end.", function.name), true,
                arguments.positional()});
        // Recursion on constants that goes this deep can multiply without end.
        if (m_assumptions.empty())
            m_limitPassedAt = arguments.span;
        return unknown(arguments.span);
    }
    Call inlined{.kind = kind, .name = function.name, .span = arguments.span, .parent = m_call};
    // Only a call that the compiler treats as one operation needs its arguments.
    for (const Argument& argument : kind != Call::Kind::Helper ? arguments.list : std::vector<Argument>())
        inlined.arguments.push_back({argument.keyword, freeze(argument.value), argument.span, argument.keyword});
    const std::size_t index = m_output.calls.size();
    m_output.calls.push_back(std::move(inlined));
    const auto outerCall = std::exchange(m_call, index);
    const std::size_t outerChain = m_callChain;
    boost::hash_combine(m_callChain, arguments.span.end);

    Value result = nullptr;
    Block body = collect([&] { result = runBody(function, arguments); });
    m_callChain = outerChain;
    m_call = outerCall;
    // What follows a call that always raises, such as an open TODO, is dead code too.
    m_isReachable = m_isReachable || m_domain->followsDeadCode();
    if (kind != Call::Kind::Helper || body.size() > 1 || (body.size() == 1 && body[0].kind != Statement::Kind::Return))
        m_block->push_back(
            {.kind = Statement::Kind::Call, .span = arguments.span, .index = index, .body = std::move(body)});
    return result;
}

Value Evaluator::runBody(const Object& function, const Arguments& arguments) {
    const python::Node& definition = *function.definition;
    Activation own{
        .definition = &definition, .caller = m_activation, .mark = m_heap.mark(), .branches = m_assumptions.size()};
    Frame& frame = m_heap.newFrame(m_model.scopeOf(definition), function.closure);
    Frame* const outer = std::exchange(m_frame, &frame);
    m_activation = &own;
    spend(definition.span, frame.cells.size() / 4);
    bindParameters(function, arguments);
    const Span end{definition.span.end, definition.span.end};
    if (const auto* lambda = definition.as<python::Lambda>()) {
        leave(evaluate(*lambda->body), lambda->body->span);
    } else {
        runBlock(definition.as<python::FunctionDef>()->body);
        leave(terms().none(), end);
    }
    m_activation = own.caller;
    m_frame = outer;
    for (Cell& cell : frame.cells)
        cell.isDead = !frame.isCaptured;

    Value result = own.result;
    m_isReachable = result != nullptr;
    if (!own.exits.empty()) {
        m_heap.undo(own.mark);
        std::vector<const Exit*> exits;
        exits.reserve(own.exits.size());
        for (const Exit& exit : own.exits)
            exits.push_back(&exit);
        result = join(own.exitNumber, exits, end);
    }
    return own.yielded != nullptr ? own.yielded : result != nullptr ? result : unknown(end);
}

void Evaluator::leave(Value value, Span span) {
    Activation& own = *m_activation;
    const std::vector<Action> finalizers = std::exchange(own.finalizers, {});
    for (const Action& finalizer : std::views::reverse(finalizers))
        finalizer();
    own.finalizers = finalizers;
    if (!m_isReachable)
        return;
    value = value->isNumber() ? withOrigin(value, m_guard) : value;
    if (own.exits.empty() && m_assumptions.size() == own.branches) {
        own.result = value;
    } else {
        // Which of several ways out was taken is a variable, and the state after the call is a choice on it.
        own.exitNumber = own.exitNumber != nullptr ? own.exitNumber : newVariable("exit", {});
        const Value number = terms().integer(static_cast<long long>(own.exits.size()));
        addStatement({.kind = Statement::Kind::Assign,
                      .span = span,
                      .assignments = {{static_cast<std::size_t>(own.exitNumber->integer), number}}});
        spend(span, (m_heap.mark() - own.mark) / 4);
        own.exits.push_back({m_heap.changesSince(own.mark), value});
    }
    addStatement({.kind = Statement::Kind::Return, .span = span});
    m_isReachable = false;
}

void Evaluator::bindParameters(const Object& function, const Arguments& arguments) {
    std::vector<Argument> positional = arguments.list;
    const auto named =
        std::ranges::stable_partition(positional, [](const Argument& each) { return each.keyword.empty(); });
    std::vector<Argument> keywords(named.begin(), named.end());
    positional.erase(named.begin(), named.end());
    std::size_t next = 0;
    const auto parameters = parametersOf(*function.definition);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const python::Parameter& parameter = parameters[index];
        const auto keyword = std::ranges::find(keywords, parameter.name->id, &Argument::keyword);
        Value value = function.defaults[index];
        if (parameter.kind == ParameterKind::VarPositional) {
            value = collectArguments(parameter, std::span(positional).subspan(std::exchange(next, positional.size())),
                                     arguments.rest);
        } else if (parameter.kind == ParameterKind::VarKeyword) {
            value = collectArguments(parameter, keywords, arguments.rest);
        } else if (parameter.kind != ParameterKind::KeywordOnly && next < positional.size()) {
            value = positional[next++].value;
        } else if (keyword != keywords.end()) {
            value = keyword->value;
            keywords.erase(keyword);
        } else if (arguments.rest != nullptr || value == nullptr) {
            value = m_domain->unseenArgument(parameter, value, arguments.rest);
        }
        bind(*parameter.name, value);
    }
}

/// The value of `*args` or `**kwargs`.
Value Evaluator::collectArguments(const python::Parameter& parameter, std::span<const Argument> given, Value rest) {
    const bool hasKeywords = parameter.kind == ParameterKind::VarKeyword;
    Values items;
    for (const Argument& argument : given)
        items.push_back(hasKeywords ? tupleOf({terms().text(argument.keyword), argument.value}, parameter.span)
                                    : argument.value);
    Value contents = terms().list(items);
    if (rest != nullptr) {
        const Value more = hasKeywords ? unknown(parameter.span) : m_domain->unseenArgument(parameter, nullptr, rest);
        contents = concatenate(contents, sequenceOf(more, parameter.span), parameter.span);
    }
    return hasKeywords ? newContainer(Object::Type::Dict, contents) : contents;
}

} // namespace kshelf::ir
