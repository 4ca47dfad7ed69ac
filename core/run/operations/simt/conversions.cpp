// SIMT's conversions from one dtype to another.
#include "core/run/model/tile_access.h"
#include "core/run/operations/rounding.h"
#include "core/run/operations/simt/arguments.h"
#include "core/run/operations/simt/families.h"

#include <cmath>

namespace kshelf::run::simt {
namespace {

Perform toWhole(Rounding rounding) {
    return [=](Step& step) {
        const Scalar& value = step.scalar("value");
        requireSort(step, value.dtype, true);
        const Dtype dtype = requireValues(step, step.dtype("dtype").value_or(value.dtype));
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
    return requireValues(step, *dtype);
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

} // namespace

void addConversions(Operations& operations) {
    entryOf(operations, "rint") = toWhole(Rounding::NearestEven);
    entryOf(operations, "round") = toWhole(Rounding::NearestAway);
    entryOf(operations, "cast") = cast;
    entryOf(operations, "bitcast") = bitcast;
}

} // namespace kshelf::run::simt
