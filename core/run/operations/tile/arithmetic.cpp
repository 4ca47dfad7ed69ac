#include "core/run/operations/tile/arithmetic.h"

#include <algorithm>
#include <functional>

namespace kshelf::run::tile {
namespace {

template <typename Value, typename Function>
void zip(Value* __restrict left, const Value* __restrict right, const Array& shape, const Array& rightShape,
         Function function) {
    const long long columns = shape.columns;
    const long long pitch = rightShape.rows == 1 ? 0 : rightShape.columns;
    for (long long row = 0; row < shape.rows; ++row, left += columns, right += pitch) {
        if (rightShape.columns == 1) {
            for (long long column = 0; column < columns; ++column)
                left[column] = static_cast<Value>(function(left[column], *right));
        } else {
            for (long long column = 0; column < columns; ++column)
                left[column] = static_cast<Value>(function(left[column], right[column]));
        }
    }
}

/// It has the divisor's sign.
float remainderOf(float dividend, float divisor) {
    const float rest = std::fmod(dividend, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

void combineReals(Step& step, Arithmetic arithmetic, Array& left, const Array& right) {
    const auto apply = [&](auto function) { zip(left.reals.data(), right.reals.data(), left, right, function); };
    switch (arithmetic) {
    case Arithmetic::Add:
        return apply(std::plus());
    case Arithmetic::Sub:
        return apply(std::minus());
    case Arithmetic::Mul:
        return apply(std::multiplies());
    case Arithmetic::Div:
        return apply(std::divides());
    case Arithmetic::Rem:
        return apply(remainderOf);
    case Arithmetic::Max:
        return apply(larger);
    case Arithmetic::Min:
        return apply(smaller);
    default:
        step.lacks(nameOf(left.dtype));
    }
}

using Unsigned = unsigned long long; // It wraps where a signed one would overflow.

/// Halts at a result that the API leaves open, unless it is undefined anyway. `left` has the results' origins.
template <typename IsOpen>
void refuseOpen(Step& step, const Array& left, const Array& right, std::string_view what, IsOpen isOpen) {
    Elements<long long> open = left.integers;
    zip(open.data(), right.integers.data(), left, right, isOpen);
    for (long long index = 0; index < left.size(); ++index) {
        if (open[index] != 0 && left.origins[index] == 0)
            step.lacks(what);
    }
}

/// `Number` is signed if the dtype is.
template <typename Number>
void combineIntegers(Step& step, Arithmetic arithmetic, Array& left, const Array& right) {
    const auto apply = [&](auto function) { zip(left.integers.data(), right.integers.data(), left, right, function); };
    const auto refuseLongShifts = [&] {
        const Unsigned bits = bitsOf(left.dtype);
        refuseOpen(step, left, right, "rhs < 0 or rhs >= " + std::to_string(bits),
                   [bits](Unsigned, Unsigned shift) { return shift >= bits; });
    };
    switch (arithmetic) {
    case Arithmetic::Add:
        return apply(std::plus<Unsigned>());
    case Arithmetic::Sub:
        return apply(std::minus<Unsigned>());
    case Arithmetic::Mul:
        return apply(std::multiplies<Unsigned>());
    case Arithmetic::Max:
        return apply([](Number one, Number other) { return std::max(one, other); });
    case Arithmetic::Min:
        return apply([](Number one, Number other) { return std::min(one, other); });
    case Arithmetic::And:
        return apply(std::bit_and());
    case Arithmetic::Or:
        return apply(std::bit_or());
    case Arithmetic::Xor:
        return apply(std::bit_xor());
    case Arithmetic::Div:
        refuseOpen(step, left, right, "rhs == 0", [](Number, Number divisor) { return divisor == 0; });
        return apply([](Number dividend, Number divisor) -> Unsigned {
            // The CPU would trap on the least integer over -1.
            if (std::cmp_equal(divisor, -1))
                return -static_cast<Unsigned>(dividend);
            return divisor == 0 ? 0 : dividend / divisor;
        });
    case Arithmetic::Rem:
        refuseOpen(step, left, right, "lhs < 0 or rhs <= 0",
                   [](Number dividend, Number divisor) { return std::cmp_less(dividend, 0) || divisor < 1; });
        return apply([](Number dividend, Number divisor) { return divisor < 1 ? 0 : dividend % divisor; });
    case Arithmetic::Shl:
        refuseLongShifts();
        return apply([](Unsigned value, Unsigned shift) { return value << (shift % 64); });
    case Arithmetic::Shr:
        refuseLongShifts();
        return apply([](Number value, Unsigned shift) { return value >> (shift % 64); });
    }
}

} // namespace

void combine(Step& step, Arithmetic arithmetic, Array& left, const Array& right) {
    if (left.size() == 0)
        return;
    zip(left.origins.data(), right.origins.data(), left, right,
        [](Origin one, Origin other) { return std::max(one, other); });
    if (isFloat(left.dtype))
        combineReals(step, arithmetic, left, right);
    else if (isUnsigned(left.dtype))
        combineIntegers<Unsigned>(step, arithmetic, left, right);
    else
        combineIntegers<long long>(step, arithmetic, left, right);
}

void narrow(Array& array) {
    if (isFloat(array.dtype))
        roundReals(array.reals, array.dtype);
    for (long long& value : array.integers)
        value = wrapped(value, array.dtype);
}

void rectify(Step& step, Array& array) {
    Array zero(array.dtype, 1, 1);
    std::ranges::fill(zero.reals, 0);
    std::ranges::fill(zero.integers, 0);
    zero.origins[0] = 0;
    combine(step, Arithmetic::Max, array, zero);
}

} // namespace kshelf::run::tile
