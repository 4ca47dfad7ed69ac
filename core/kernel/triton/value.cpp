#include "core/kernel/triton/value.h"

namespace kshelf::triton {

using python::BinaryOperator;
using python::CompareOperator;

Value numberOf(std::optional<Polynomial> number) {
    return number && number->isSmall() ? Value{std::move(number)} : Value();
}

Bounds both(Bounds first, const Bounds& second) {
    first.insert(second.begin(), second.end());
    return first;
}

Bounds common(Bounds first, const Bounds& second) {
    std::erase_if(first, [&](const Bound& bound) { return !second.contains(bound); });
    return first;
}

Value combined(bool isAnd, const Value& left, const Value& right) {
    return isAnd ? Value{.ifTrue = both(left.ifTrue, right.ifTrue)}
                 : Value{.ifFalse = both(left.ifFalse, right.ifFalse)};
}

Value apply(Indices& indices, BinaryOperator op, const Value& left, const Value& right) {
    if (op == BinaryOperator::BitAnd || op == BinaryOperator::BitOr)
        return combined(op == BinaryOperator::BitAnd, left, right);
    if (!left.number || !right.number)
        return {};
    switch (op) {
    case BinaryOperator::Add:
        return numberOf(*left.number + *right.number);
    case BinaryOperator::Subtract:
        return numberOf(*left.number - *right.number);
    case BinaryOperator::Multiply:
        return numberOf(*left.number * *right.number);
    case BinaryOperator::FloorDivide:
        return numberOf(indices.quotient(*left.number, *right.number));
    default:
        return {};
    }
}

Value compare(const Indices& indices, CompareOperator op, const Value& left, const Value& right) {
    if (!left.number || !right.number)
        return {};
    const auto below = [&](const Polynomial& index, const Polynomial& limit) {
        const auto bound = indices.boundOf(index, limit);
        return bound ? Bounds{*bound} : Bounds();
    };
    const Polynomial& a = *left.number;
    const Polynomial& b = *right.number;
    switch (op) {
    case CompareOperator::Less:
        return {.ifTrue = below(a, b), .ifFalse = below(b, a + 1)};
    case CompareOperator::LessEqual:
        return {.ifTrue = below(a, b + 1), .ifFalse = below(b, a)};
    case CompareOperator::Greater:
        return {.ifTrue = below(b, a), .ifFalse = below(a, b + 1)};
    case CompareOperator::GreaterEqual:
        return {.ifTrue = below(b, a + 1), .ifFalse = below(a, b)};
    default:
        return {};
    }
}

} // namespace kshelf::triton
