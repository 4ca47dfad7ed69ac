#include "core/ir/arithmetic.h"

#include "core/ir/names.h"

#include <algorithm>
#include <cmath>

namespace kshelf::ir {
namespace {

using Integer = std::optional<long long>;

constexpr std::size_t longestText = 4096;

Integer bounded(long long number) {
    return number >= -largestInteger && number <= largestInteger ? Integer(number) : std::nullopt;
}

Integer product(long long left, long long right) {
    return right == 0 || std::abs(left) <= largestInteger / std::abs(right) ? Integer(left * right) : std::nullopt;
}

Integer power(long long base, long long exponent) {
    if (exponent < 0)
        return std::nullopt;
    // Any other base overflows within 62 rounds.
    const long long rounds = std::abs(base) <= 1 && exponent > 2 ? 2 - exponent % 2 : exponent;
    Integer result = 1;
    for (long long round = 0; result && round < rounds; ++round)
        result = product(*result, base);
    return result;
}

long long floorDivide(long long left, long long right) {
    return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

bool isOrdering(Operator op) {
    return op >= Operator::Equal && op <= Operator::GreaterEqual;
}

template <typename T>
bool ordered(Operator op, const T& left, const T& right) {
    switch (op) {
    case Operator::Equal:
        return left == right;
    case Operator::NotEqual:
        return left != right;
    case Operator::Less:
        return left < right;
    case Operator::LessEqual:
        return left <= right;
    case Operator::Greater:
        return left > right;
    default:
        return left >= right;
    }
}

Value foldReals(Terms& terms, Operator op, double left, double right) {
    if (isOrdering(op))
        return terms.boolean(ordered(op, left, right));
    switch (op) {
    case Operator::Add:
        return terms.real(left + right);
    case Operator::Subtract:
        return terms.real(left - right);
    case Operator::Multiply:
        return terms.real(left * right);
    case Operator::Divide:
        return right != 0 ? terms.real(left / right) : nullptr;
    case Operator::FloorDivide:
        return right != 0 ? terms.real(std::floor(left / right)) : nullptr;
    case Operator::Power:
        return std::isfinite(std::pow(left, right)) ? terms.real(std::pow(left, right)) : nullptr;
    case Operator::Min:
        return terms.real(std::min(left, right));
    case Operator::Max:
        return terms.real(std::max(left, right));
    case Operator::Plus:
    case Operator::ToReal:
        return terms.real(left);
    case Operator::Negate:
        return terms.real(-left);
    case Operator::Abs:
        return terms.real(std::abs(left));
    case Operator::ToInteger:
        return std::abs(left) < static_cast<double>(largestInteger) ? terms.integer(static_cast<long long>(left))
                                                                    : nullptr;
    default:
        return nullptr;
    }
}

Value foldNumbers(Terms& terms, Operator op, Value left, Value right) {
    const bool givesReal =
        op == Operator::Divide || op == Operator::ToReal || (op == Operator::Power && right->integer < 0);
    if (givesReal || left->is(Kind::Real) || right->is(Kind::Real))
        return foldReals(terms, op, left->asReal().value_or(0), right->asReal().value_or(0));
    const Integer result = foldIntegers(op, left->integer, right->integer);
    if (!result)
        return nullptr;
    return isOrdering(op) ? terms.boolean(*result != 0) : terms.integer(*result);
}

/// Whether it differs from every other constant. A name from an unknown module could stand for anything.
bool isConstant(Value value) {
    if (value->is(Kind::Name))
        return value->isOfDsl() || !dslWord(value->text).empty() || !dtypeOf(value).empty();
    return value->isNumber() || value->is(Kind::None) || value->is(Kind::Text) || value->is(Kind::List);
}

/// The last word of an enumerator, which has several spellings: `pl.NZ` is `pl.TensorLayout.NZ`.
std::string meaningOfName(Value name) {
    const std::string dtype = dtypeOf(name);
    return !dtype.empty() ? dtype : std::string(name->text.substr(name->text.rfind('.') + 1));
}

std::optional<bool> equal(Value left, Value right) {
    if (left->isNumber() && right->isNumber())
        return left->is(Kind::Real) || right->is(Kind::Real) ? left->asReal() == right->asReal()
                                                             : left->integer == right->integer;
    if (!isConstant(left) || !isConstant(right))
        return std::nullopt;
    if (left->kind != right->kind || left->items.size() != right->items.size())
        return false;
    if (left->is(Kind::Name))
        return meaningOfName(left) == meaningOfName(right);
    bool isDecided = true;
    for (std::size_t index = 0; index < left->items.size(); ++index) {
        const auto itemsEqual = equal(left->items[index], right->items[index]);
        if (itemsEqual == false)
            return false;
        isDecided = isDecided && itemsEqual.has_value();
    }
    return isDecided ? std::optional(left->text == right->text) : std::nullopt;
}

std::optional<bool> identical(Value left, Value right) {
    if (left->is(Kind::None))
        std::swap(left, right);
    const bool isSomething = left->is(Kind::Object) || left->is(Kind::Record) || left->is(Kind::Group) ||
                             left->is(Kind::Slot) || left->is(Kind::Sequence) || left->is(Kind::Extent);
    if (isSomething && right->is(Kind::None))
        return false;
    if (left->isNumber() && right->isNumber() && left->kind != right->kind)
        return false;
    return equal(left, right);
}

std::optional<bool> isIn(Value item, Value container) {
    if (container->is(Kind::Text) && item->is(Kind::Text))
        return container->text.find(item->text) != std::string_view::npos;
    if (!container->is(Kind::List))
        return std::nullopt;
    bool isDecided = true;
    for (const Value candidate : container->items) {
        const auto found = equal(item, candidate);
        if (found == true)
            return true;
        isDecided = isDecided && found.has_value();
    }
    return isDecided ? std::optional(false) : std::nullopt;
}

} // namespace

std::optional<long long> foldIntegers(Operator op, long long left, long long right) {
    if (!bounded(left) || !bounded(right))
        return std::nullopt;
    if (isOrdering(op))
        return ordered(op, left, right) ? 1 : 0;
    switch (op) {
    case Operator::Add:
        return bounded(left + right);
    case Operator::Subtract:
        return bounded(left - right);
    case Operator::Multiply:
        return product(left, right);
    case Operator::FloorDivide:
        return right != 0 ? Integer(floorDivide(left, right)) : std::nullopt;
    case Operator::Modulo:
        return right != 0 ? Integer(left - floorDivide(left, right) * right) : std::nullopt;
    case Operator::Power:
        return power(left, right);
    case Operator::ShiftLeft:
        return right >= 0 && right < 62 ? product(left, 1LL << right) : std::nullopt;
    case Operator::ShiftRight:
        return right >= 0 ? Integer(left >> std::min(right, 63LL)) : std::nullopt;
    case Operator::BitAnd:
        return bounded(left & right);
    case Operator::BitOr:
        return left | right;
    case Operator::BitXor:
        return bounded(left ^ right);
    case Operator::Min:
        return std::min(left, right);
    case Operator::Max:
        return std::max(left, right);
    case Operator::Plus:
    case Operator::ToInteger:
        return left;
    case Operator::Negate:
        return -left;
    case Operator::Invert:
        return bounded(~left);
    case Operator::Not:
        return left == 0 ? 1 : 0;
    case Operator::Truth:
        return left != 0 ? 1 : 0;
    case Operator::Abs:
        return std::abs(left);
    default:
        return std::nullopt;
    }
}

Value fold(Terms& terms, Operator op, Value left, Value right) {
    const auto answer = [&](std::optional<bool> holds, bool negated) {
        return holds ? terms.boolean(*holds != negated) : nullptr;
    };
    switch (op) {
    case Operator::Not:
    case Operator::Truth:
        return answer(truthOf(left), op == Operator::Not);
    case Operator::Equal:
    case Operator::NotEqual:
        return answer(equal(left, right), op == Operator::NotEqual);
    case Operator::Is:
    case Operator::IsNot:
        return answer(identical(left, right), op == Operator::IsNot);
    case Operator::In:
    case Operator::NotIn:
        return answer(isIn(left, right), op == Operator::NotIn);
    default:
        break;
    }
    right = right != nullptr ? right : left;
    if (left->isNumber() && right->isNumber())
        return foldNumbers(terms, op, left, right);
    if (!left->is(Kind::Text) || !right->is(Kind::Text) || left->text.size() + right->text.size() > longestText)
        return nullptr;
    if (op == Operator::Add)
        return terms.text(std::string(left->text).append(right->text));
    return isOrdering(op) ? terms.boolean(ordered(op, left->text, right->text)) : nullptr;
}

std::optional<bool> truthOf(Value value) {
    switch (value->kind) {
    case Kind::None:
        return false;
    case Kind::Boolean:
    case Kind::Integer:
    case Kind::Real:
        return value->asReal() != 0;
    case Kind::Text:
        return !value->text.empty();
    case Kind::List:
        return !value->items.empty();
    default:
        return std::nullopt;
    }
}

} // namespace kshelf::ir
