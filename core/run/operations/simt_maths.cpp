// SIMT's functions of scalars. Each is worked out in double precision, and rounded once to its operands' dtype.
#include "core/ir/operation_table.h"
#include "core/run/operations/operations.h"
#include "core/run/operations/rounding.h"

#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/sin_pi.hpp>

#include <bit>
#include <cmath>
#include <numbers>

namespace kshelf::run {
namespace {

namespace math = boost::math;
namespace policies = boost::math::policies;
using Bits = std::uint64_t;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
/// NaN or infinity, where Boost would throw.
constexpr policies::policy<policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
                           policies::overflow_error<policies::ignore_error>,
                           policies::rounding_error<policies::ignore_error>, policies::promote_double<false>>
    quietly;

/// The arguments in the order of the operation table, all of one dtype: that of the first that has one.
struct Arguments {
    std::array<double, 4> reals{};
    std::array<long long, 4> integers{};
    Dtype dtype = Dtype::Int64;
    Origin origin = 0;

    explicit Arguments(Step& step) {
        const auto& parameters = step.operation().info->parameters;
        const Scalar* leader = &step.scalar(parameters.front().name);
        for (const ir::ParameterInfo& parameter : parameters)
            leader = leader->isTyped || !step.scalar(parameter.name).isTyped ? leader : &step.scalar(parameter.name);
        dtype = leader->dtype;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            const Scalar& given = step.scalar(parameters[index].name);
            const Scalar scalar = given.as(dtype);
            reals.at(index) = scalar.real;
            integers.at(index) = scalar.integer;
            origin = std::max(origin, given.origin);
        }
    }

    Bits bits(std::size_t index) const { return static_cast<Bits>(integers.at(index)) << spareBits() >> spareBits(); }
    int spareBits() const { return 64 - bitsOf(dtype); }
};

void yieldReal(Step& step, double value, Dtype dtype, Origin origin) {
    step.yield(Scalar{.real = roundedReal(value, dtype), .dtype = dtype, .isTyped = true, .origin = origin});
}

void yieldInteger(Step& step, long long value, Dtype dtype, Origin origin) {
    step.yield(Scalar{.integer = wrapped(value, dtype), .dtype = dtype, .isTyped = true, .origin = origin});
}

void requireSort(Step& step, Dtype dtype, bool isReal) {
    if (isFloat(dtype) != isReal)
        step.lacks(nameOf(dtype));
}

double scaledErfc(double x) {
    // Further out the two factors leave the range of a double, and the series has all the digits of a float.
    const double square = x * x;
    if (x < 25)
        return std::exp(square) * std::erfc(x);
    return (1 - 0.5 / square + 0.75 / (square * square)) * std::numbers::inv_sqrtpi / x;
}

double besselI(int order, double x) {
    // The library is slow, or throws, far past the point where a float overflows.
    const double size = std::isnan(x) ? x : std::cyl_bessel_i(order, std::min(std::abs(x), 100.0));
    return order == 0 ? size : std::copysign(size, x);
}

double logGamma(double x) {
    // `std::lgamma` writes a global, and cores run on threads.
    if (std::isinf(x) || (x <= 0 && x == std::floor(x)))
        return std::numeric_limits<double>::infinity();
    return std::isnan(x) ? x : math::lgamma(x, quietly);
}

double inverseErfc(double x) {
    return std::isnan(x) ? x : math::erfc_inv(x, quietly);
}

double sinPi(double x) {
    return std::isfinite(x) ? math::sin_pi(std::fmod(x, 2), quietly) : notANumber;
}

double cosPi(double x) {
    return std::isfinite(x) ? math::cos_pi(std::fmod(x, 2), quietly) : notANumber;
}

constexpr std::pair<const char*, double (*)(double)> ofOneReal[]{
    {"floor", std::floor},
    {"ceil", std::ceil},
    {"trunc", std::trunc},
    {"saturate", [](double x) { return std::fmin(std::fmax(x, 0.0), 1.0); }},
    {"sqrt", std::sqrt},
    {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
    {"cbrt", std::cbrt},
    {"rcbrt", [](double x) { return 1 / std::cbrt(x); }},
    {"rcp", [](double x) { return 1 / x; }},
    {"exp", std::exp},
    {"exp2", std::exp2},
    {"exp10", [](double x) { return std::pow(10.0, x); }},
    {"expm1", std::expm1},
    {"log", std::log},
    {"log2", std::log2},
    {"log10", std::log10},
    {"log1p", std::log1p},
    {"logb", std::logb},
    {"sin", std::sin},
    {"cos", std::cos},
    {"tan", std::tan},
    {"sinpi", sinPi},
    {"cospi", cosPi},
    {"tanpi", [](double x) { return sinPi(x) / cosPi(x); }},
    {"asin", std::asin},
    {"acos", std::acos},
    {"atan", std::atan},
    {"sinh", std::sinh},
    {"cosh", std::cosh},
    {"tanh", std::tanh},
    {"asinh", std::asinh},
    {"acosh", std::acosh},
    {"atanh", std::atanh},
    {"erf", std::erf},
    {"erfc", std::erfc},
    {"erfcx", scaledErfc},
    {"erfinv", [](double x) { return std::isnan(x) ? x : math::erf_inv(x, quietly); }},
    {"erfcinv", inverseErfc},
    {"normcdf", [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }},
    {"normcdfinv", [](double x) { return -std::numbers::sqrt2 * inverseErfc(2 * x); }},
    {"tgamma", std::tgamma},
    {"lgamma", logGamma},
    {"j0", ::j0},
    {"j1", ::j1},
    {"y0", ::y0},
    {"y1", ::y1},
    {"cyl_bessel_i0", [](double x) { return besselI(0, x); }},
    {"cyl_bessel_i1", [](double x) { return besselI(1, x); }},
};

using Reals = const std::array<double, 4>&;

/// Arguments that are not given are 0.
double lengthOf(Reals x) {
    return std::hypot(std::hypot(x[0], x[1]), std::hypot(x[2], x[3]));
}

double inverseLengthOf(Reals x) {
    return 1 / lengthOf(x);
}

constexpr std::pair<const char*, double (*)(Reals)> ofReals[]{
    {"abs", [](Reals x) { return std::abs(x[0]); }},
    {"min", [](Reals x) { return std::fmin(x[0], x[1]); }},
    {"max", [](Reals x) { return std::fmax(x[0], x[1]); }},
    {"min_nan", [](Reals x) { return std::isunordered(x[0], x[1]) ? notANumber : std::fmin(x[0], x[1]); }},
    {"max_nan", [](Reals x) { return std::isunordered(x[0], x[1]) ? notANumber : std::fmax(x[0], x[1]); }},
    {"pow", [](Reals x) { return std::pow(x[0], x[1]); }},
    {"fmod", [](Reals x) { return std::fmod(x[0], x[1]); }},
    {"remainder", [](Reals x) { return std::remainder(x[0], x[1]); }},
    {"fdim", [](Reals x) { return std::fdim(x[0], x[1]); }},
    {"copysign", [](Reals x) { return std::copysign(x[0], x[1]); }},
    {"atan2", [](Reals x) { return std::atan2(x[0], x[1]); }},
    {"nextafter", [](Reals x) -> double { return std::nextafter(static_cast<float>(x[0]), static_cast<float>(x[1])); }},
    {"fma", [](Reals x) { return std::fma(x[0], x[1], x[2]); }},
    {"fma_relu", [](Reals x) { return std::max(std::fma(x[0], x[1], x[2]), 0.0); }},
    {"hypot", lengthOf},
    {"norm3d", lengthOf},
    {"norm4d", lengthOf},
    {"rhypot", inverseLengthOf},
    {"rnorm3d", inverseLengthOf},
    {"rnorm4d", inverseLengthOf},
};

struct Predicate {
    const char* name;
    bool (*holds)(Reals);
    Dtype result = Dtype::Bool;
};

constexpr Predicate predicates[]{
    {"isnan", [](Reals x) { return std::isnan(x[0]); }},
    {"isinf", [](Reals x) { return std::isinf(x[0]); }},
    {"isfinite", [](Reals x) { return std::isfinite(x[0]); }},
    {"signbit", [](Reals x) { return std::signbit(x[0]); }, Dtype::Int32},
    {"equ", [](Reals x) { return !std::islessgreater(x[0], x[1]); }},
    {"ltu", [](Reals x) { return !std::isgreaterequal(x[0], x[1]); }},
    {"leu", [](Reals x) { return !std::isgreater(x[0], x[1]); }},
    {"gtu", [](Reals x) { return !std::islessequal(x[0], x[1]); }},
    {"geu", [](Reals x) { return !std::isless(x[0], x[1]); }},
};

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

void exponentOf(Step& step) {
    const Arguments x(step);
    requireSort(step, x.dtype, true);
    if (!std::isnormal(x.reals[0]) && x.origin == 0)
        step.lacks("value == 0 or not isfinite(value)");
    yieldInteger(step, std::ilogb(x.reals[0]), Dtype::Int32, x.origin);
}

/// A function of a float and of an integer, which is at most `reach` either way.
Perform withInteger(const char* parameter, int reach, bool clamps, double (*function)(int, double)) {
    return [=](Step& step) {
        const Scalar& value = step.scalar("value");
        const Scalar& number = step.scalar(parameter);
        requireSort(step, value.dtype, true);
        requireSort(step, number.dtype, false);
        const auto near = static_cast<int>(std::clamp<long long>(number.integer, -reach, reach));
        if (near != number.integer && !clamps && number.origin == 0)
            step.lacks(std::string(parameter) + "=" + std::to_string(number.integer));
        yieldReal(step, function(near, value.real), value.dtype, std::max(value.origin, number.origin));
    };
}

Perform toWhole(Rounding rounding) {
    return [=](Step& step) {
        const Scalar& value = step.scalar("value");
        requireSort(step, value.dtype, true);
        const Dtype dtype = step.dtype("dtype").value_or(value.dtype);
        if (isFloat(dtype))
            yieldReal(step, roundedToWhole(value.real, rounding), dtype, value.origin);
        else
            yieldInteger(step, saturated(value.real, dtype, rounding), dtype, value.origin);
    };
}

Dtype wantedDtype(Step& step) {
    const auto dtype = step.dtype("dtype");
    if (!dtype)
        step.lacks("dtype=None");
    return *dtype;
}

void cast(Step& step) {
    const Scalar& value = step.scalar("value");
    const Dtype dtype = wantedDtype(step);
    const Rounding rounding = roundingOf(step, "CAST_NONE", value.dtype, dtype);
    if (isFloat(dtype)) {
        const double real = isFloat(value.dtype) ? value.real : realOfInteger(value.integer, value.dtype);
        return yieldReal(step, roundedReal(real, dtype, rounding), dtype, value.origin);
    }
    if (!isFloat(value.dtype))
        return yieldInteger(step, value.integer, dtype, value.origin);
    // Only the narrow dtypes are said to saturate.
    const double whole = roundedToWhole(value.real, rounding);
    const double end = std::ldexp(1.0, bitsOf(dtype) - (isUnsigned(dtype) ? 0 : 1));
    const bool fits = whole < end && whole >= (isUnsigned(dtype) ? 0 : -end);
    if (!fits && bitsOf(dtype) > 16 && value.origin == 0)
        step.lacks(std::string("value not in ").append(nameOf(dtype)));
    yieldInteger(step, saturated(value.real, dtype, rounding), dtype, value.origin);
}

void bitcast(Step& step) {
    const Scalar& value = step.scalar("value");
    const Dtype dtype = wantedDtype(step);
    if (value.isTyped && bitsOf(dtype) != bitsOf(value.dtype))
        step.lacks(std::string("dtype=").append(nameOf(dtype)));
    // Through memory, which keeps a NaN's bits.
    std::array<std::uint8_t, 8> data{};
    std::array<Origin, 8> origins{};
    Array from(value.dtype, 1, 1);
    std::ranges::fill(from.reals, static_cast<float>(value.real));
    std::ranges::fill(from.integers, value.integer);
    from.origins[0] = 0;
    from.encode(0, {data.data(), origins.data()}, 1);
    Array to(dtype, 1, 1);
    to.decode(0, {data.data(), origins.data()}, 1);
    if (isFloat(dtype))
        step.yield(Scalar{.real = to.reals[0], .dtype = dtype, .isTyped = true, .origin = value.origin});
    else
        yieldInteger(step, to.integers[0], dtype, value.origin);
}

template <typename Function>
Perform realFunction(Function function) {
    return [=](Step& step) {
        const Arguments x(step);
        requireSort(step, x.dtype, true);
        yieldReal(step, function(x.reals), x.dtype, x.origin);
    };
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

void addSimtMaths(Operations& operations) {
    const auto called = [&](const char* name) -> Perform& { return operations[std::string("simt.") + name]; };
    for (const auto& row : ofOneReal)
        called(row.first) = realFunction([&row](Reals x) { return row.second(x[0]); });
    for (const auto& row : ofReals)
        called(row.first) = realFunction(row.second);
    for (const OfIntegers& row : ofIntegers)
        called(row.name) = integerFunction(row, called(row.name));
    for (const Predicate& row : predicates) {
        called(row.name) = [&row](Step& step) {
            const Arguments x(step);
            requireSort(step, x.dtype, true);
            yieldInteger(step, row.holds(x.reals) ? 1 : 0, row.result, x.origin);
        };
    }
    called("mul_i32_to_i64") = wideProduct;
    called("ilogb") = exponentOf;
    called("ldexp") = called("scalbn") =
        withInteger("exponent", 1000, true, [](int exponent, double x) { return std::ldexp(x, exponent); });
    // Their time grows with the order.
    called("jn") = withInteger("order", 1000, false, ::jn);
    called("yn") = withInteger("order", 1000, false, ::yn);
    called("rint") = toWhole(Rounding::NearestEven);
    called("round") = toWhole(Rounding::NearestAway);
    called("cast") = cast;
    called("bitcast") = bitcast;
}

} // namespace kshelf::run
