// SIMT's functions of integers and their bits.
#include "core/run/operations/simt/arguments.h"
#include "core/run/operations/simt/families.h"

#include <bit>

namespace kshelf::run::simt {
namespace {

using Integers = const Arguments&;

bool isLess(Integers x) {
    return isUnsigned(x.dtype) ? x.bits(0) < x.bits(1) : x.integers[0] < x.integers[1];
}

Bits productOf(long long left, long long right) {
    return static_cast<Bits>(left) * static_cast<Bits>(right);
}

Bits highProduct(Integers x) {
    if (x.spareBits() > 0)
        return productOf(x.integers[0], x.integers[1]) >> bitsOf(x.dtype);
    constexpr Bits low = 0xffffffff;
    const Bits left = x.bits(0);
    const Bits right = x.bits(1);
    const Bits one = (left >> 32) * (right & low) + ((left & low) * (right & low) >> 32);
    const Bits other = (left & low) * (right >> 32) + (one & low);
    const Bits high = (left >> 32) * (right >> 32) + (one >> 32) + (other >> 32);
    return isUnsigned(x.dtype) ? high : high - (x.integers[0] < 0 ? right : 0) - (x.integers[1] < 0 ? left : 0);
}

Bits lowProduct(Integers x) {
    const auto low = [&](long long value) { return isUnsigned(x.dtype) ? value & 0xffffff : value << 40 >> 40; };
    return productOf(low(x.integers[0]), low(x.integers[1]));
}

Bits reversedBits(Integers x) {
    Bits reversed = 0;
    for (int bit = 0; bit < bitsOf(x.dtype); ++bit)
        reversed = reversed << 1 | (x.bits(0) >> bit & 1);
    return reversed;
}

Bits permutedBytes(Integers x) {
    const Bits bytes = x.bits(1) << 32 | x.bits(0);
    Bits result = 0;
    for (int byte = 0; byte < 4; ++byte)
        result |= (bytes >> 8 * (x.bits(2) >> 4 * byte & 7) & 0xff) << 8 * byte;
    return result;
}

Bits distance(Integers x) {
    return (static_cast<Bits>(x.integers[0]) - static_cast<Bits>(x.integers[1])) * (isLess(x) ? ~Bits{0} : 1);
}

Bits mean(Integers x, long long roundsUp) {
    const auto [left, right] = std::pair(x.integers[0], x.integers[1]);
    return static_cast<Bits>(left >> 1) + static_cast<Bits>(right >> 1) + (((left & 1) + (right & 1) + roundsUp) >> 1);
}

struct OfIntegers {
    const char* name;
    Bits (*compute)(Integers);
    std::optional<Dtype> result; ///< Else that of the arguments.
};

constexpr OfIntegers ofIntegers[]{
    {"abs", distance},
    {"min", [](Integers x) { return x.bits(isLess(x) ? 0 : 1); }},
    {"max", [](Integers x) { return x.bits(isLess(x) ? 1 : 0); }},
    {"popcount", [](Integers x) -> Bits { return std::popcount(x.bits(0)); }, Dtype::Int32},
    {"clz", [](Integers x) -> Bits { return std::countl_zero(x.bits(0)) - x.spareBits(); }, Dtype::Int32},
    {"ffs", [](Integers x) -> Bits { return (std::countr_zero(x.bits(0)) + 1) % 65; }, Dtype::Int32},
    {"brev", reversedBits},
    {"byte_perm", permutedBytes},
    {"hadd", [](Integers x) { return mean(x, 0); }},
    {"rhadd", [](Integers x) { return mean(x, 1); }},
    {"sad", [](Integers x) { return distance(x) + x.bits(2); }, Dtype::Uint32},
    {"mul_hi", highProduct},
    {"mul24", lowProduct},
};

void wideProduct(Step& step) {
    const Arguments x(step);
    requireSort(step, x.dtype, false);
    yieldInteger(step, static_cast<long long>(productOf(x.integers[0], x.integers[1])),
                 isUnsigned(x.dtype) ? Dtype::Uint64 : Dtype::Int64, x.origin);
}

/// `ofReal` is the operation of the same name for floats, if there is one.
Perform integerFunction(const OfIntegers& row, Perform ofReal) {
    return [&row, ofReal = std::move(ofReal)](Step& step) {
        const Arguments x(step);
        if (isFloat(x.dtype) && ofReal)
            return ofReal(step);
        requireSort(step, x.dtype, false);
        yieldInteger(step, static_cast<long long>(row.compute(x)), row.result.value_or(x.dtype), x.origin);
    };
}

} // namespace

void addIntegerFunctions(Operations& operations) {
    for (const OfIntegers& row : ofIntegers)
        entryOf(operations, row.name) = integerFunction(row, entryOf(operations, row.name));
    entryOf(operations, "mul_i32_to_i64") = wideProduct;
}

} // namespace kshelf::run::simt
