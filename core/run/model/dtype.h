// The dtypes of the API, and how a number is rounded to each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace kshelf::run {

// clang-format off
enum class Dtype : std::uint8_t {
    Bool, Int4, Int8, Int16, Int32, Int64, Uint4, Uint8, Uint16, Uint32, Uint64, Fp4, Hf4,
    Fp4e1m2, Fp4e2m1, Fp8e4m3, Fp8e5m2, Fp8e8m0, Hf8, Fp16, Bf16, Fp32,
};
// clang-format on

enum class Rounding { NearestEven, NearestAway, Floor, Ceiling, TowardZero, Odd };

/// By the name that the IR has for it, such as "fp32". Nothing for one that the model lacks.
std::optional<Dtype> dtypeCalled(std::string_view name);
std::string_view nameOf(Dtype dtype);
int bitsOf(Dtype dtype);
constexpr bool isFloat(Dtype dtype) {
    return dtype >= Dtype::Fp4e1m2;
}
constexpr bool isUnsigned(Dtype dtype) {
    return dtype == Dtype::Bool || (dtype >= Dtype::Uint4 && dtype <= Dtype::Hf4);
}
/// The API gives it a width, but no encoding and no conversion. Its elements are unsigned bit patterns that only move.
constexpr bool isOpaque(Dtype dtype) {
    return dtype == Dtype::Fp4 || dtype == Dtype::Hf4;
}

/// The value of a float dtype's bit pattern, and back.
/// `saturates`: too large a value gives the largest finite one, and NaN gives 0.
float realOfBits(std::uint32_t bits, Dtype dtype);
std::uint32_t bitsOfReal(double value, Dtype dtype, Rounding rounding = Rounding::NearestEven, bool saturates = false);
/// The nearest value that a float dtype has.
float roundedReal(double value, Dtype dtype, Rounding rounding = Rounding::NearestEven, bool saturates = false);
/// The same for many, in place.
void roundReals(std::span<float> values, Dtype dtype, Rounding rounding = Rounding::NearestEven,
                bool saturates = false);
double roundedToWhole(double value, Rounding rounding);
/// Bits that a double cannot hold stick to its last one, so that rounding it again gives what rounding once would.
double realOfInteger(long long value, Dtype dtype);
/// The low bits, as an integer dtype reads them. A `Uint64` keeps its bit pattern.
long long wrapped(long long value, Dtype dtype);
/// The nearest value that an integer dtype has. NaN gives 0.
long long saturated(double value, Dtype dtype, Rounding rounding);

} // namespace kshelf::run
