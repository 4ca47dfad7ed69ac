// Names, constants and operators.
#include "core/base/phrase.h"
#include "core/ir/arithmetic.h"
#include "core/ir/evaluator/evaluator.h"
#include "core/ir/names.h"
#include "core/python/syntax/cast.h"

#include <algorithm>
#include <array>
#include <utility>

namespace kshelf::ir {

using python::cast;
using python::NodeKind;

namespace {

static_assert(static_cast<int>(python::BinaryOperator::BitXor) == static_cast<int>(Operator::BitXor));

Operator operatorOf(python::UnaryOperator op) {
    return std::array{Operator::Plus, Operator::Negate, Operator::Invert, Operator::Not}.at(
        static_cast<std::size_t>(op));
}

Operator operatorOf(python::CompareOperator op) {
    return static_cast<Operator>(static_cast<int>(Operator::Equal) + static_cast<int>(op));
}

/// What the operator does with an operand that the evaluator cannot see into.
std::optional<Use> useBy(Operator op) {
    if (op == Operator::Is || op == Operator::IsNot)
        return std::nullopt;
    if (op == Operator::Not || op == Operator::Truth)
        return Use::Truth;
    return op == Operator::ToInteger || op == Operator::ToReal ? Use::Conversion : Use::Arithmetic;
}

/// The operand that the other one leaves as it is, or null.
Value withoutIdentity(Operator op, Value left, Value right) {
    const bool adds = op == Operator::Add || op == Operator::Subtract;
    if (!adds && op != Operator::Multiply)
        return nullptr;
    const auto isIdentity = [&](Value value) { return value->is(Kind::Integer) && value->integer == (adds ? 0 : 1); };
    return isIdentity(right) ? left : op != Operator::Subtract && isIdentity(left) ? right : nullptr;
}

} // namespace

Value Evaluator::evaluate(const python::Expr& expression) {
    if (!spend(expression.span))
        return unknown(expression.span);
    ++m_depth;
    const Value value = evaluateKind(expression);
    --m_depth;
    return value;
}

Value Evaluator::evaluateIn(Frame& frame, const python::Expr& expression) {
    Frame* const outer = std::exchange(m_frame, &frame);
    const Value value = evaluate(expression);
    m_frame = outer;
    return value;
}

Value Evaluator::evaluateKind(const python::Expr& expression) {
    const Span span = expression.span;
    switch (expression.kind) {
    case NodeKind::Name:
        return evaluateName(cast<python::Name>(expression));
    case NodeKind::Constant:
        return evaluateConstant(cast<python::Constant>(expression));
    case NodeKind::FormattedString:
        return evaluateString(cast<python::FormattedString>(expression));
    case NodeKind::Attribute: {
        const auto& attribute = cast<python::Attribute>(expression);
        return attributeOf(evaluate(*attribute.value), attribute.name, span);
    }
    case NodeKind::Subscript: {
        const Value owner = evaluate(*cast<python::Subscript>(expression).value);
        return itemOf(owner, evaluate(*cast<python::Subscript>(expression).index), span);
    }
    case NodeKind::Slice: {
        const auto& slice = cast<python::Slice>(expression);
        const auto part = [&](const python::Expr* given) {
            return given != nullptr ? evaluate(*given) : terms().none();
        };
        return make({.kind = Kind::Slice, .items = Values{part(slice.lower), part(slice.upper), part(slice.step)}},
                    span);
    }
    case NodeKind::Call:
        return evaluateCall(cast<python::Call>(expression));
    case NodeKind::UnaryOp: {
        const auto& unary = cast<python::UnaryOp>(expression);
        return operate(operatorOf(unary.op), evaluate(*unary.operand), nullptr, span);
    }
    case NodeKind::BinOp: {
        const auto& binary = cast<python::BinOp>(expression);
        const Value left = evaluate(*binary.left);
        return operate(static_cast<Operator>(binary.op), left, evaluate(*binary.right), span);
    }
    case NodeKind::BoolOp:
        return evaluateBoolean(cast<python::BoolOp>(expression));
    case NodeKind::Compare: {
        const auto& comparison = cast<python::Compare>(expression);
        return evaluateComparison(comparison, evaluate(*comparison.operands[0]), 0);
    }
    case NodeKind::IfExp: {
        const auto& choice = cast<python::IfExp>(expression);
        return branchOn(
            conditionOf(evaluate(*choice.test), choice.test->span), choice.test->span,
            [&] { return evaluate(*choice.body); }, [&] { return evaluate(*choice.orElse); });
    }
    case NodeKind::NamedExpr: {
        const Value value = evaluate(*cast<python::NamedExpr>(expression).value);
        bind(*cast<python::NamedExpr>(expression).target, value);
        return value;
    }
    case NodeKind::Lambda:
        return makeFunction(expression, "<lambda>", cast<python::Lambda>(expression).parameters);
    case NodeKind::Collection:
        return evaluateCollection(cast<python::Collection>(expression));
    case NodeKind::Dict:
        return evaluateDict(cast<python::Dict>(expression));
    case NodeKind::Comprehension:
        return evaluateComprehension(cast<python::Comprehension>(expression));
    case NodeKind::Await:
        return evaluate(*cast<python::Await>(expression).value);
    case NodeKind::Yield:
        return evaluateYield(cast<python::Yield>(expression));
    default:
        return unknown(span);
    }
}

Value Evaluator::valueOf(const python::Name& name) {
    const Cell* const cell = cellOf(name);
    return cell != nullptr && cell->value != nullptr ? underAssumptions(cell->value) : nullptr;
}

Value Evaluator::evaluateName(const python::Name& name) {
    const python::Symbol& symbol = m_model.symbolOf(name);
    const bool isGlobal = symbol.scope == &m_model.moduleScope();
    if (const Value injected = isGlobal ? m_domain->injected(name.id) : nullptr)
        return injected;
    if (const Value value = valueOf(name))
        return value;
    // A class body reads the module's variable until it has bound its own.
    const python::Symbol* global = m_model.moduleScope().find(name.id);
    if (symbol.scope->kind == python::Scope::Kind::Class && global != nullptr &&
        m_globals->cells[global->index].value != nullptr)
        return m_globals->cells[global->index].value;
    if (name.id == "__name__")
        return terms().text("module");
    // The compiler knows `vf` by name.
    if (isGlobal && name.id == "vf")
        return terms().name(dslName("vf"));
    if (const std::string qualified = m_model.qualifiedName(name); !qualified.empty())
        return terms().name(qualified);
    // A name that nothing binds could stand for anything, and keeps its spelling for messages.
    return symbol.bindings.empty() ? terms().name(name.id)
                                   : unknown(name.span, phrase("`{}` has no value here.", name.id));
}

Value Evaluator::evaluateConstant(const python::Constant& constant) {
    using Literal = python::Constant::Type;
    switch (constant.type) {
    case Literal::None:
        return terms().none();
    case Literal::Ellipsis:
        return terms().name("builtins.Ellipsis");
    case Literal::Bool:
        return terms().boolean(constant.integer != 0);
    case Literal::Integer:
        return constant.integer && *constant.integer <= largestInteger ? terms().integer(*constant.integer)
                                                                       : unknown(constant.span);
    case Literal::Float:
        return terms().real(constant.real);
    case Literal::String:
        if (constant.quoted != nullptr)
            return evaluate(*constant.quoted);
        [[fallthrough]];
    case Literal::Bytes:
        return terms().make({.kind = Kind::Text, .text = constant.string});
    default:
        return unknown(constant.span);
    }
}

Value Evaluator::evaluateString(const python::FormattedString& string) {
    Value text = string.hasFormats ? nullptr : terms().text({});
    for (const python::Expr* part : string.parts) {
        const Value value = evaluate(*part);
        spend(part->span, (value->text.size() + (text != nullptr ? text->text.size() : 0)) / 32);
        const Value shown = value->is(Kind::Integer) ? terms().text(std::to_string(value->integer)) : value;
        text = text != nullptr && shown->is(Kind::Text) ? fold(terms(), Operator::Add, text, shown) : nullptr;
    }
    return text != nullptr ? text : unknown(string.span);
}

Value Evaluator::operate(Operator op, Value left, Value right, Span span) {
    if (const Value combined = right != nullptr ? operateOnCollections(op, left, right, span) : nullptr)
        return combined;
    const auto contents = [&](Value value) {
        const bool isContainer = value->is(Kind::Object) && value->object->isContainer();
        return isContainer ? freeze(elementsOf(value, span)) : value;
    };
    const bool isIdentity = op == Operator::Is || op == Operator::IsNot;
    Values operands{isIdentity ? left : contents(left)};
    if (right != nullptr)
        operands.push_back(isIdentity ? right : contents(right));
    const Value origin = joinOrigins(left->origin, right != nullptr ? right->origin : nullptr);
    spend(span,
          (operands.front()->weight + operands.back()->weight + left->text.size() + operands.back()->text.size()) / 32);
    if (const Value folded = fold(terms(), op, operands.front(), right != nullptr ? operands.back() : nullptr))
        return withOrigin(folded, origin);
    if (std::ranges::all_of(operands, &Term::isNumber))
        return withOrigin(unknown(span, phrase("Python would refuse this, or its result is too large.")), origin);
    if (const auto use = useBy(op)) {
        m_domain->use(*use, operands, span);
        // An instance's class may define the operator.
        if (std::ranges::any_of(operands,
                                [](Value operand) { return objectOf(operand, Object::Type::Instance) != nullptr; }))
            forgetWhatFunctionsChange();
    }
    if (const Value kept = right != nullptr ? withoutIdentity(op, left, right) : nullptr)
        return withOrigin(kept, origin);
    return make({.kind = Kind::Operator, .op = op, .items = operands, .span = span, .origin = origin}, span);
}

Value Evaluator::evaluateBoolean(const python::BoolOp& expression) {
    const Value left = evaluate(*expression.left);
    const Value condition = conditionOf(left, expression.left->span);
    const std::function<Value()> second = [&] { return evaluate(*expression.right); };
    const std::function<Value()> first = [&] { return condition == left ? terms().boolean(!expression.isAnd) : left; };
    const Value value = branchOn(condition, expression.left->span, expression.isAnd ? second : first,
                                 expression.isAnd ? first : second);
    return withOrigin(value, left->origin);
}

Value Evaluator::evaluateComparison(const python::Compare& expression, Value left, std::size_t step) {
    const Value right = evaluate(*expression.operands[step + 1]);
    const Value holds = operate(operatorOf(expression.operators[step]), left, right, expression.span);
    if (step + 1 == expression.operators.size() || !spend(expression.span))
        return holds;
    ++m_depth;
    const Value all = branchOn(
        holds, expression.span, [&] { return evaluateComparison(expression, right, step + 1); },
        [&] { return terms().boolean(false); });
    --m_depth;
    return all;
}

/// A generator is run to its end at once, and gives a list of unknown length.
Value Evaluator::evaluateYield(const python::Yield& expression) {
    const Value value = expression.value != nullptr ? evaluate(*expression.value) : terms().none();
    if (m_activation->yielded == nullptr)
        m_activation->yielded = newContainer(Object::Type::List, sequenceOf(unknown(expression.span), expression.span));
    Object& list = *m_activation->yielded->object;
    append(list, expression.isFrom ? anyElementOf(value, expression.span) : value, expression.span);
    return unknown(expression.span);
}

} // namespace kshelf::ir
