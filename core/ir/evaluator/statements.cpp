// Every statement but loops and definitions.
#include "core/base/phrase.h"
#include "core/ir/evaluator/evaluator.h"
#include "core/kernel/dialect.h"
#include "core/python/syntax/cast.h"

#include <algorithm>

namespace kshelf::ir {

using python::cast;
using python::NodeKind;

namespace {

/// Whether the expression gives an iterator or a view, which is read late and may be used up.
bool isLazy(const python::SemanticModel& model, const python::Expr& expression) {
    if (const auto* comprehension = expression.as<python::Comprehension>())
        return comprehension->type == python::Comprehension::Type::Generator;
    const auto* call = expression.as<python::Call>();
    if (const auto* method = call != nullptr ? call->function->as<python::Attribute>() : nullptr)
        return isOneOf(method->name, {"keys", "values", "items"});
    return call != nullptr &&
           isOneOf(model.qualifiedName(*call->function), {"builtins.zip", "builtins.map", "builtins.filter",
                                                          "builtins.enumerate", "builtins.reversed", "builtins.iter"});
}

} // namespace

void Evaluator::runBlock(python::Body body) {
    for (const python::Stmt* statement : body)
        runStatement(*statement);
}

void Evaluator::runStatement(const python::Stmt& statement) {
    if (!spend(statement.span))
        return;
    ++m_depth;
    switch (statement.kind) {
    case NodeKind::ExprStmt:
        evaluate(*cast<python::ExprStmt>(statement).value);
        break;
    case NodeKind::Assign:
        runAssign(*cast<python::Assign>(statement).value, cast<python::Assign>(statement).targets);
        break;
    case NodeKind::AnnAssign:
        if (const auto& assignment = cast<python::AnnAssign>(statement); assignment.value != nullptr)
            runAssign(*assignment.value, {&assignment.target, 1});
        break;
    case NodeKind::AugAssign:
        runAugAssign(cast<python::AugAssign>(statement));
        break;
    case NodeKind::TypeAlias:
        bind(*cast<python::TypeAlias>(statement).name, evaluate(*cast<python::TypeAlias>(statement).value));
        break;
    case NodeKind::Import:
        runImport(cast<python::Import>(statement));
        break;
    case NodeKind::FunctionDef:
        defineFunction(cast<python::FunctionDef>(statement));
        break;
    case NodeKind::ClassDef:
        defineClass(cast<python::ClassDef>(statement));
        break;
    case NodeKind::If: {
        const auto& choice = cast<python::If>(statement);
        branchOn(
            conditionOf(evaluate(*choice.test), choice.test->span), choice.test->span,
            [&] { return runBlock(choice.body), nullptr; }, [&] { return runBlock(choice.orElse), nullptr; });
        break;
    }
    case NodeKind::For:
        runFor(cast<python::For>(statement));
        break;
    case NodeKind::While:
        runWhile(cast<python::While>(statement));
        break;
    case NodeKind::With:
        runWith(cast<python::With>(statement), 0);
        break;
    case NodeKind::Try:
        runTry(cast<python::Try>(statement));
        break;
    case NodeKind::Match:
        runMatch(cast<python::Match>(statement), evaluate(*cast<python::Match>(statement).subject), 0);
        break;
    case NodeKind::Return: {
        const python::Expr* value = cast<python::Return>(statement).value;
        leave(value != nullptr ? evaluate(*value) : terms().none(), statement.span);
        break;
    }
    case NodeKind::Raise:
        if (const python::Expr* exception = cast<python::Raise>(statement).exception)
            evaluate(*exception);
        raise(statement.span);
        break;
    case NodeKind::Assert: {
        const auto& assertion = cast<python::Assert>(statement);
        conditionOf(evaluate(*assertion.test), assertion.test->span);
        if (assertion.message != nullptr)
            evaluate(*assertion.message);
        break;
    }
    case NodeKind::Delete:
        for (const python::Expr* target : cast<python::Delete>(statement).targets) {
            if (const auto* subscript = target->as<python::Subscript>())
                forget(evaluate(*subscript->value), target->span);
            else
                assign(*target, unknown(target->span));
        }
        break;
    case NodeKind::Break:
        jump(Statement::Kind::Break, statement.span);
        break;
    case NodeKind::Continue:
        jump(Statement::Kind::Continue, statement.span);
        break;
    case NodeKind::InvalidStmt:
        addGap({statement.span, phrase("This statement has a syntax error, so it was not read."), true});
        for (const python::Name* target : cast<python::InvalidStmt>(statement).targets)
            bind(*target, unknown(statement.span));
        break;
    default:
        break;
    }
    --m_depth;
}

void Evaluator::runAssign(const python::Expr& value, python::Exprs targets) {
    const auto* call = value.as<python::Call>();
    Value result = call != nullptr ? evaluateCall(*call, targets.front()) : evaluate(value);
    const bool isCollection = result->is(Kind::List) || result->is(Kind::Sequence) || result->is(Kind::Object);
    if (isCollection && isLazy(m_model, value))
        result = sequenceOf(anyOf({anyElementOf(result, value.span), unknown(value.span)}, value.span), value.span);
    for (const python::Expr* target : targets)
        assign(*target, result);
}

void Evaluator::runAugAssign(const python::AugAssign& statement) {
    const auto op = static_cast<Operator>(statement.op);
    const auto updated = [&](Value old) {
        const Value result = operate(op, old, evaluate(*statement.value), statement.span);
        // A list changes in place, for everyone who refers to it.
        Object* const list = objectOf(old, Object::Type::List);
        const Value elements = list != nullptr ? elementsOf(result, statement.span) : nullptr;
        if (elements != nullptr)
            m_heap.set(list->contents, elements);
        else
            forget(old, statement.span);
        return elements != nullptr ? old : result;
    };
    const Span span = statement.target->span;
    if (const auto* attribute = statement.target->as<python::Attribute>()) {
        const Value owner = evaluate(*attribute->value);
        setAttribute(owner, attribute->name, updated(attributeOf(owner, attribute->name, span)), span);
    } else if (const auto* subscript = statement.target->as<python::Subscript>()) {
        const Value owner = evaluate(*subscript->value);
        const Value index = evaluate(*subscript->index);
        setItem(owner, index, updated(itemOf(owner, index, span)), span);
    } else {
        assign(*statement.target, updated(evaluate(*statement.target)));
    }
}

void Evaluator::runImport(const python::Import& statement) {
    for (const python::Alias& alias : statement.names) {
        if (alias.bound == nullptr && !isSdkPackage(statement.module) && packageOf(statement.module) != "torch")
            forgetGlobals(alias.span);
        if (alias.bound == nullptr)
            continue;
        const auto& bindings = m_model.symbolOf(*alias.bound).bindings;
        const auto binding = std::ranges::find(bindings, alias.bound, &python::Binding::name);
        // The SDK's modules may come by way of another one.
        const std::string ofSdk = sdkName(m_model, *alias.bound);
        spend(alias.span, bindings.size() / 16);
        bind(*alias.bound,
             terms().name(isSdkPackage(ofSdk) || binding == bindings.end() ? ofSdk : binding->qualifiedName));
    }
}

void Evaluator::runWith(const python::With& statement, std::size_t item) {
    if (item == statement.items.size())
        return runBlock(statement.body);
    const Span span = statement.items[item].context->span;
    const Value context = evaluate(*statement.items[item].context);
    const auto body = [&](Value entered) {
        if (const python::Expr* target = statement.items[item].target)
            assign(*target, entered);
        ++m_depth;
        if (spend(span))
            runWith(statement, item + 1);
        --m_depth;
    };
    if (context->is(Kind::Result) && m_output.operations[context->integer].name == "contextlib.suppress") {
        branch(unknown(span), 2, span,
               [&](std::size_t arm) { return arm != 0 ? body(unknown(span)) : void(), nullptr; });
        return;
    }
    if (objectOf(context, Object::Type::Instance) == nullptr)
        return m_domain->enter(context, span, [&] { body(unknown(span)); });
    const Arguments noError{.list = std::vector<Argument>(3, {.value = terms().none()}), .span = span};
    runFinally([&] { body(call(attributeOf(context, "__enter__", span), {.span = span})); },
               [&] { call(attributeOf(context, "__exit__", span), noError); });
}

void Evaluator::runFinally(const Action& body, const Action& finalizer) {
    m_activation->finalizers.push_back(finalizer);
    body();
    m_activation->finalizers.pop_back();
    finalizer();
}

void Evaluator::runTry(const python::Try& statement) {
    const auto attempt = [&] {
        Heap::Changes imports;
        branch(unknown(statement.span), statement.handlers.size() + 1, statement.span, [&](std::size_t arm) {
            if (arm < statement.handlers.size()) {
                if (const python::Name* name = statement.handlers[arm].name)
                    bind(*name, unknown(name->span));
                return runBlock(statement.handlers[arm].body), nullptr;
            }
            const Heap::Mark mark = m_heap.mark();
            runBlock(statement.body);
            if (std::ranges::all_of(statement.body, &python::Node::is<python::Import>))
                imports = m_heap.changesSince(mark);
            return runBlock(statement.orElse), nullptr;
        });
        // Code that uses an optional module runs only where its import works.
        for (const auto& [cell, value] : imports)
            m_heap.set(*cell, value);
    };
    runFinally(attempt, [&] { runBlock(statement.finalBody); });
}

void Evaluator::runMatch(const python::Match& statement, Value subject, std::size_t first) {
    if (first == statement.cases.size() || !spend(statement.span))
        return;
    const python::MatchCase& option = statement.cases[first];
    const Span span = statement.subject->span;
    Values candidates;
    for (const python::Expr* value : option.values)
        candidates.push_back(evaluate(*value));
    Value matches = option.matchesAll       ? terms().boolean(true)
                    : option.comparesValues ? operate(Operator::In, subject, tupleOf(candidates, span), span)
                                            : unknown(span);
    for (const python::Name* capture : option.captures)
        bind(*capture, option.matchesAll ? subject : unknown(capture->span));
    if (option.guard != nullptr) {
        matches = branchOn(
            conditionOf(matches, span), span, [&] { return evaluate(*option.guard); },
            [&] { return terms().boolean(false); });
    }
    ++m_depth;
    branchOn(
        conditionOf(matches, span), span, [&] { return runBlock(option.body), nullptr; },
        [&] { return runMatch(statement, subject, first + 1), nullptr; });
    --m_depth;
}

void Evaluator::raise(Span span) {
    addStatement({.kind = Statement::Kind::Raise, .span = span});
    m_isReachable = false;
}

void Evaluator::assign(const python::Expr& target, Value value) {
    if (const auto* name = target.as<python::Name>()) {
        bind(*name, value);
    } else if (const auto* attribute = target.as<python::Attribute>()) {
        setAttribute(evaluate(*attribute->value), attribute->name, value, target.span);
    } else if (const auto* subscript = target.as<python::Subscript>()) {
        const Value owner = evaluate(*subscript->value);
        setItem(owner, evaluate(*subscript->index), value, target.span);
    } else if (const auto* targets = target.as<python::Collection>()) {
        unpack(*targets, value);
    }
}

void Evaluator::unpack(const python::Collection& targets, Value value) {
    const auto count = static_cast<long long>(targets.items.size());
    const long long star =
        std::ranges::find_if(targets.items, &python::Node::is<python::Starred>) - targets.items.begin();
    const Value elements = elementsOf(value, targets.span);
    if (elements == nullptr)
        m_domain->use(Use::Iteration, {value}, targets.span);
    const auto partAt = [&](Value index) {
        return elements != nullptr ? itemOf(elements, index, targets.span)
                                   : make({.kind = Kind::Item, .items = Values{value, index}}, targets.span);
    };
    for (long long index = 0; index < count; ++index) {
        const python::Expr& target = *targets.items[index];
        if (index != star) {
            assign(target, partAt(terms().integer(index < star ? index : index - count)));
            continue;
        }
        const Value stop = index + 1 < count ? terms().integer(index + 1 - count) : terms().none();
        const Value rest = partAt(terms().make({.kind = Kind::Slice}, {terms().integer(index), stop, terms().none()}));
        assign(*cast<python::Starred>(target).value, isConcrete(rest) ? newContainer(Object::Type::List, rest) : rest);
    }
}

} // namespace kshelf::ir
