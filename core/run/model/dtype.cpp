#include "core/run/model/dtype.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace kshelf::run {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

struct Format {
    std::string_view name;
    int bits = 0;
    int mantissa = 0;      ///< Bits after the point.
    int leastExponent = 0; ///< Of a normal number.
    float largest = 0;
    float beyond = infinity; ///< What too large a value becomes.
    std::uint32_t nan = 0;   ///< Its bits. 0 if there is none.
};

constexpr std::array<Format, 22> formats{{
    {"bool", 8},
    {"int4", 4},
    {"int8", 8},
    {"int16", 16},
    {"int32", 32},
    {"int64", 64},
    {"uint4", 4},
    {"uint8", 8},
    {"uint16", 16},
    {"uint32", 32},
    {"uint64", 64},
    {"fp4", 4},
    {"hf4", 4},
    {"fp4e1m2", 4, 2, 0, 1.75F, 1.75F},
    {"fp4e2m1", 4, 1, 0, 6, 6},
    {"fp8e4m3fn", 8, 3, -6, 448, notANumber, 0x7f},
    {"fp8e5m2", 8, 2, -14, 57344, infinity, 0x7f},
    {"fp8e8m0", 8, 0, -127, 0x1p127F, 0x1p127F, 0xff},
    {"hf8", 8, 0, -22, 32768, infinity, 0x80},
    {"fp16", 16, 10, -14, 65504, infinity, 0x7e00},
    {"bf16", 16, 7, -126, 0x1.fep127F, infinity, 0x7fc0},
    {"fp32", 32, 23, -126, std::numeric_limits<float>::max(), infinity, 0x7fc00000},
}};

const Format& formatOf(Dtype dtype) {
    return formats.at(static_cast<std::size_t>(dtype));
}

/// It does not have the sign, exponent and mantissa of IEEE 754.
bool isIrregular(Dtype dtype) {
    return dtype == Dtype::Hf8 || dtype == Dtype::Fp8e8m0;
}

float powerBelow(float magnitude) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(magnitude) & 0x7f800000U);
}

double powerBelow(double magnitude) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) & 0x7ff0000000000000U);
}

float powerOfTwo(int exponent) {
    return std::bit_cast<float>((exponent + 127) << 23);
}

/// A rounding mode as data, so that a loop has no branch: a magnitude goes up if its fraction is above the limit.
template <typename Real>
struct Limits {
    Real positiveEven, positiveOdd, negativeEven, negativeOdd;

    static Limits of(Rounding rounding) {
        constexpr Real half = 0.5;
        constexpr Real underHalf = half - std::numeric_limits<Real>::epsilon() / 4;
        switch (rounding) {
        case Rounding::NearestEven:
            return {half, underHalf, half, underHalf};
        case Rounding::NearestAway:
            return {underHalf, underHalf, underHalf, underHalf};
        case Rounding::Floor:
            return {1, 1, 0, 0};
        case Rounding::Ceiling:
            return {0, 0, 1, 1};
        case Rounding::Odd:
            return {0, 1, 0, 1};
        case Rounding::TowardZero:
            break;
        }
        return {1, 1, 1, 1};
    }

    Real at(bool isNegative, bool isOdd) const {
        const Real even = isNegative ? negativeEven : positiveEven;
        const Real odd = isNegative ? negativeOdd : positiveOdd;
        return isOdd ? odd : even;
    }
};

/// Rounds to the values that a float format has.
template <typename Real>
class Rounder {
public:
    Rounder(const Format& format, Rounding rounding, bool saturates)
        : m_limits(Limits<Real>::of(rounding)), m_leastNormal(powerOfTwo(format.leastExponent)),
          m_steps(static_cast<Real>(1 << format.mantissa)), m_largest(format.largest),
          m_beyond(saturates ? format.largest : format.beyond), m_nan(saturates || format.nan == 0 ? 0 : notANumber) {}

    Real operator()(Real value) const {
        constexpr Real most = std::numeric_limits<Real>::max();
        const Real magnitude = std::abs(value);
        const Real finite = magnitude <= most ? magnitude : 0;
        const Real below = powerBelow(finite);
        const Real power = below < m_leastNormal ? m_leastNormal : below;
        const Real scaled = finite / power * m_steps;
        const int whole = static_cast<int>(scaled);
        const Real down = static_cast<Real>(whole);
        const Real steps = down + (scaled - down > m_limits.at(value < 0, (whole & 1) != 0) ? Real{1} : Real{0});
        const Real near = steps * (1 / m_steps) * power;
        // A mode that never rounds up from the largest value does not overflow.
        const Real overflow = m_limits.at(value < 0, true) < 1 ? m_beyond : m_largest;
        const Real bounded = near > m_largest ? overflow : near;
        const Real result = std::copysign(magnitude > most ? m_beyond : bounded, value);
        return std::isnan(value) ? m_nan : result;
    }

private:
    Limits<Real> m_limits;
    Real m_leastNormal, m_steps, m_largest, m_beyond, m_nan;
};

/// HiFloat8 is tapered: a prefix says how many of its bits are exponent, and the rest are mantissa.
float realOfHf8(std::uint32_t bits) {
    const std::uint32_t body = bits & 0x7f;
    const float sign = (bits & 0x80) != 0 ? -1 : 1;
    if (body == 0)
        return sign < 0 ? notANumber : 0;
    if (body == 0x6f)
        return sign * infinity;
    if (body < 8)
        return std::ldexp(sign, static_cast<int>(body) - 23);
    const int width = body >= 0x20 ? static_cast<int>(body >> 5) + 1 : static_cast<int>(body >> 4);
    const int mantissa = std::min(3, 5 - width);
    int exponent = 0;
    if (width > 0) {
        // The exponent's leading 1 is implied, and its sign is kept in that place.
        const int field = static_cast<int>(body >> mantissa) & ((1 << width) - 1);
        const int lead = 1 << (width - 1);
        exponent = (field & lead) != 0 ? -field : field | lead;
    }
    return sign * std::ldexp(static_cast<float>((body & ((1U << mantissa) - 1)) | 1U << mantissa), exponent - mantissa);
}

std::uint32_t hf8OfReal(double value, Rounding rounding, bool saturates) {
    Format format = formatOf(Dtype::Hf8);
    const int distance = std::isnormal(value) ? std::abs(std::ilogb(value)) : 0;
    format.mantissa = std::clamp(5 - static_cast<int>(std::bit_width(static_cast<unsigned>(distance))), 0, 3);
    const double near = Rounder<double>(format, rounding, saturates)(value);
    if (std::isnan(near))
        return format.nan;
    if (near == 0)
        return 0;
    static const auto ascending = [] {
        std::array<std::pair<double, std::uint32_t>, 128> codes;
        for (std::uint32_t code = 0; code < codes.size(); ++code)
            codes.at(code) = {realOfHf8(code), code};
        std::ranges::sort(codes);
        return codes;
    }();
    return std::ranges::lower_bound(ascending, std::pair(std::abs(near), 0U))->second | (near < 0 ? 0x80 : 0);
}

/// E8M0 is an exponent alone, with no sign and no zero.
std::uint32_t e8m0OfReal(double value) {
    return std::isnan(value) ? 0xff : std::clamp(std::ilogb(value), -127, 127) + 127;
}

} // namespace

std::optional<Dtype> dtypeCalled(std::string_view name) {
    const auto* found = std::ranges::find(formats, name, &Format::name);
    return found == formats.end() ? std::nullopt : std::optional(static_cast<Dtype>(found - formats.data()));
}

std::string_view nameOf(Dtype dtype) {
    return formatOf(dtype).name;
}

int bitsOf(Dtype dtype) {
    return formatOf(dtype).bits;
}

float realOfBits(std::uint32_t bits, Dtype dtype) {
    if (dtype == Dtype::Fp32)
        return std::bit_cast<float>(bits);
    if (dtype == Dtype::Bf16)
        return std::bit_cast<float>(bits << 16);
    if (dtype == Dtype::Hf8)
        return realOfHf8(bits);
    if (dtype == Dtype::Fp8e8m0)
        return (bits & 0xff) == 0xff ? notANumber : std::ldexp(1.0F, static_cast<int>(bits & 0xff) - 127);
    const Format& format = formatOf(dtype);
    const std::uint32_t sign = 1U << (format.bits - 1);
    const std::uint32_t fraction = bits & ((1U << format.mantissa) - 1);
    const int exponent = static_cast<int>((bits & (sign - 1)) >> format.mantissa);
    float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction | 1U << format.mantissa),
                                 std::max(exponent - 1, 0) + format.leastExponent - format.mantissa);
    if (magnitude > format.largest)
        magnitude = fraction == 0 ? infinity : notANumber;
    return (bits & sign) != 0 ? -magnitude : magnitude;
}

std::uint32_t bitsOfReal(double value, Dtype dtype, Rounding rounding, bool saturates) {
    if (dtype == Dtype::Hf8)
        return hf8OfReal(value, rounding, saturates);
    if (dtype == Dtype::Fp8e8m0)
        return e8m0OfReal(value);
    const Format& format = formatOf(dtype);
    const double near = Rounder<double>(format, rounding, saturates)(value);
    if (std::isnan(near))
        return format.nan;
    // Infinity has the bits that the next power of two would have.
    const double magnitude = std::isinf(near) ? 2 * powerBelow(double{format.largest}) : std::abs(near);
    const int exponent = std::max(std::ilogb(magnitude), format.leastExponent);
    const auto steps = static_cast<std::uint32_t>(std::ldexp(magnitude, format.mantissa - exponent));
    const std::uint32_t sign = std::signbit(near) ? 1U << (format.bits - 1) : 0;
    return sign | ((static_cast<std::uint32_t>(exponent - format.leastExponent) << format.mantissa) + steps);
}

float roundedReal(double value, Dtype dtype, Rounding rounding, bool saturates) {
    if (isIrregular(dtype))
        return realOfBits(bitsOfReal(value, dtype, rounding, saturates), dtype);
    return static_cast<float>(Rounder<double>(formatOf(dtype), rounding, saturates)(value));
}

void roundReals(std::span<float> values, Dtype dtype, Rounding rounding, bool saturates) {
    if (isIrregular(dtype)) {
        for (float& value : values)
            value = roundedReal(value, dtype, rounding, saturates);
    } else if (dtype != Dtype::Fp32 || saturates) {
        const Rounder<float> rounder(formatOf(dtype), rounding, saturates);
        for (float& value : values)
            value = rounder(value);
    }
}

double roundedToWhole(double value, Rounding rounding) {
    const double magnitude = std::abs(value);
    if (!(magnitude < 0x1p52))
        return value;
    const auto whole = static_cast<long long>(magnitude);
    const double limit = Limits<double>::of(rounding).at(value < 0, (whole & 1) != 0);
    return std::copysign(static_cast<double>(whole + (magnitude - static_cast<double>(whole) > limit ? 1 : 0)), value);
}

double realOfInteger(long long value, Dtype dtype) {
    const bool isNegative = value < 0 && dtype != Dtype::Uint64;
    std::uint64_t magnitude = isNegative ? -static_cast<std::uint64_t>(value) : value;
    if (magnitude >> 53 != 0 && (magnitude & 0x7ff) != 0)
        magnitude = (magnitude & ~std::uint64_t{0x7ff}) | 0x800;
    return isNegative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

long long wrapped(long long value, Dtype dtype) {
    if (dtype == Dtype::Bool)
        return value != 0 ? 1 : 0;
    const int spare = 64 - bitsOf(dtype);
    const std::uint64_t high = static_cast<std::uint64_t>(value) << spare;
    return isUnsigned(dtype) ? static_cast<long long>(high >> spare) : static_cast<long long>(high) >> spare;
}

long long saturated(double value, Dtype dtype, Rounding rounding) {
    if (std::isnan(value))
        return 0;
    if (dtype == Dtype::Bool)
        return value != 0 ? 1 : 0;
    const double whole = roundedToWhole(value, rounding);
    const std::uint64_t most = ~std::uint64_t{0} >> (64 - bitsOf(dtype) + (isUnsigned(dtype) ? 0 : 1));
    const long long least = isUnsigned(dtype) ? 0 : -static_cast<long long>(most) - 1;
    if (whole >= static_cast<double>(most))
        return static_cast<long long>(most);
    if (whole <= static_cast<double>(least))
        return least;
    return whole < 0 ? static_cast<long long>(whole) : static_cast<long long>(static_cast<std::uint64_t>(whole));
}

} // namespace kshelf::run
