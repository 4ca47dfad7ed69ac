#include "core/run/engine/scalars.h"

#include "core/base/phrase.h"
#include "core/run/engine/halt.h"

#include <algorithm>
#include <cmath>

namespace kshelf::run {
namespace {

using ir::Operator;
using Unsigned = unsigned long long;

[[noreturn]] void refuse(Operator op) {
    throw Halt{Fault::NotModelled, phrase("`{}` has no defined result for these operands.", ir::spelling(op))};
}

template <typename Number>
std::optional<bool> compared(Operator op, Number left, Number right) {
    switch (op) {
    case Operator::Equal:
    case Operator::Is:
        return left == right;
    case Operator::NotEqual:
    case Operator::IsNot:
        return left != right;
    case Operator::Less:
        return left < right;
    case Operator::LessEqual:
        return left <= right;
    case Operator::Greater:
        return left > right;
    case Operator::GreaterEqual:
        return left >= right;
    case Operator::Not:
        return left == 0;
    case Operator::Truth:
        return left != 0;
    default:
        return std::nullopt;
    }
}

/// Sums and products wrap, so they are worked out without a sign.
template <typename Integer>
Unsigned onIntegers(Operator op, Integer left, Integer right) {
    const auto a = static_cast<Unsigned>(left);
    const auto b = static_cast<Unsigned>(right);
    const bool isMinusOne = std::is_signed_v<Integer> && b == ~0ULL;
    if (((op == Operator::FloorDivide || op == Operator::Modulo) && b == 0) ||
        ((op == Operator::ShiftLeft || op == Operator::ShiftRight) && b > 63))
        refuse(op);
    switch (op) {
    case Operator::Add:
        return a + b;
    case Operator::Subtract:
        return a - b;
    case Operator::Multiply:
        return a * b;
    case Operator::FloorDivide:
        return isMinusOne ? -a : static_cast<Unsigned>(left / right);
    case Operator::Modulo:
        return isMinusOne ? 0 : static_cast<Unsigned>(left % right);
    case Operator::ShiftLeft:
        return a << b;
    case Operator::ShiftRight:
        return static_cast<Unsigned>(left >> b);
    case Operator::BitAnd:
        return a & b;
    case Operator::BitOr:
        return a | b;
    case Operator::BitXor:
        return a ^ b;
    case Operator::Min:
        return static_cast<Unsigned>(std::min(left, right));
    case Operator::Max:
        return static_cast<Unsigned>(std::max(left, right));
    case Operator::Plus:
    case Operator::ToInteger:
        return a;
    case Operator::Negate:
        return -a;
    case Operator::Invert:
        return ~a;
    case Operator::Abs:
        return left > 0 ? a : -a;
    default:
        refuse(op);
    }
}

double onReals(Operator op, double left, double right) {
    switch (op) {
    case Operator::Add:
        return left + right;
    case Operator::Subtract:
        return left - right;
    case Operator::Multiply:
        return left * right;
    case Operator::Divide:
        return left / right;
    case Operator::Min:
        return std::min(left, right);
    case Operator::Max:
        return std::max(left, right);
    case Operator::Plus:
    case Operator::ToReal:
        return left;
    case Operator::Negate:
        return -left;
    case Operator::Abs:
        return std::abs(left);
    default:
        refuse(op);
    }
}

Scalar truth(bool holds) {
    return {.integer = holds ? 1 : 0};
}

Scalar realResult(Operator op, const Scalar& left, const Scalar& right) {
    const auto isTypedFloat = [](const Scalar& each) { return each.isTyped && isFloat(each.dtype); };
    const bool leftDecides = isTypedFloat(left) && (!isTypedFloat(right) || left.dtype == right.dtype);
    const Dtype dtype = leftDecides                                  ? left.dtype
                        : isTypedFloat(right) && !isTypedFloat(left) ? right.dtype
                                                                     : Dtype::Fp32;
    const double a = left.as(dtype).real;
    const double b = right.as(dtype).real;
    if (const auto holds = compared(op, a, b))
        return truth(*holds);
    return op == Operator::ToInteger ? left.as(Dtype::Int64) : Scalar::ofReal(onReals(op, a, b)).as(dtype);
}

/// C's usual conversions, where a literal or a counter has 64 bits.
Dtype promoted(const Scalar& left, const Scalar& right) {
    const auto isEither = [&](Dtype dtype) { return left.dtype == dtype || right.dtype == dtype; };
    for (const Dtype dtype : {Dtype::Uint64, Dtype::Int64, Dtype::Uint32}) {
        if (isEither(dtype))
            return dtype;
    }
    return Dtype::Int32;
}

Scalar integerResult(Operator op, const Scalar& left, const Scalar& right) {
    const Dtype dtype = promoted(left, right);
    const auto narrowed = [&](long long value) { return dtype == Dtype::Int64 ? value : wrapped(value, dtype); };
    const auto compute = [&](auto a, auto b) {
        const auto holds = compared(op, a, b);
        return holds ? truth(*holds)
                     : Scalar{.integer = narrowed(static_cast<long long>(onIntegers(op, a, b))),
                              .dtype = dtype,
                              .isTyped = left.isTyped || right.isTyped};
    };
    return dtype == Dtype::Uint64 ? compute(static_cast<Unsigned>(left.integer), static_cast<Unsigned>(right.integer))
                                  : compute(narrowed(left.integer), narrowed(right.integer));
}

} // namespace

Scalar operate(Operator op, const Scalar& left, const Scalar& right) {
    const bool isReal = isFloat(left.dtype) || isFloat(right.dtype) || op == Operator::Divide || op == Operator::ToReal;
    const Origin origin = std::max(left.origin, right.origin);
    // An undefined operand is reported where the result is used, whatever its bits would do here.
    Scalar result = origin != 0 && !isReal ? left
                    : isReal               ? realResult(op, left, right)
                                           : integerResult(op, left, right);
    result.origin = origin;
    return result;
}

} // namespace kshelf::run
