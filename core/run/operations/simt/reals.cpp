// SIMT's functions of floats. Each is worked out in double precision, and rounded once to its operands' dtype.
#include "core/run/operations/simt/arguments.h"
#include "core/run/operations/simt/families.h"

#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/sin_pi.hpp>

#include <cmath>
#include <numbers>

namespace kshelf::run::simt {
namespace {

namespace math = boost::math;
namespace policies = boost::math::policies;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
/// NaN or infinity, where Boost would throw.
constexpr policies::policy<policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
                           policies::overflow_error<policies::ignore_error>,
                           policies::rounding_error<policies::ignore_error>, policies::promote_double<false>>
    quietly;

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
    // `std::lgamma` writes a global, and several dry runs may go on at once.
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

template <typename Function>
Perform realFunction(Function function) {
    return [=](Step& step) {
        const Arguments x(step);
        requireSort(step, x.dtype, true);
        yieldReal(step, function(x.reals), x.dtype, x.origin);
    };
}

} // namespace

void addRealFunctions(Operations& operations) {
    for (const auto& row : ofOneReal)
        entryOf(operations, row.first) = realFunction([&row](Reals x) { return row.second(x[0]); });
    for (const auto& row : ofReals)
        entryOf(operations, row.first) = realFunction(row.second);
    for (const Predicate& row : predicates) {
        entryOf(operations, row.name) = [&row](Step& step) {
            const Arguments x(step);
            requireSort(step, x.dtype, true);
            yieldInteger(step, row.holds(x.reals) ? 1 : 0, row.result, x.origin);
        };
    }
    entryOf(operations, "ilogb") = exponentOf;
    entryOf(operations, "ldexp") = entryOf(operations, "scalbn") =
        withInteger("exponent", 1000, true, [](int exponent, double x) { return std::ldexp(x, exponent); });
    // Their time grows with the order.
    entryOf(operations, "jn") = withInteger("order", 1000, false, ::jn);
    entryOf(operations, "yn") = withInteger("order", 1000, false, ::yn);
}

} // namespace kshelf::run::simt
