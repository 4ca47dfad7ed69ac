// Arithmetic on whole arrays. A result stays as wide as it was computed until it is written, or `narrow`ed.
#pragma once

#include "core/run/model/step.h"

#include <cmath>

namespace kshelf::run::tile {

enum class Arithmetic { Add, Sub, Mul, Div, Rem, Max, Min, And, Or, Xor, Shl, Shr };

// As on the device, a NaN on either side wins.
inline constexpr auto larger = [](float left, float right) { return left > right || std::isnan(left) ? left : right; };
inline constexpr auto smaller = [](float left, float right) { return left < right || std::isnan(left) ? left : right; };

/// Leaves the result in `left`. `right` has the same dtype, and either the same shape or a single row or column.
void combine(Step& step, Arithmetic arithmetic, Array& left, const Array& right);
/// Rounds or wraps each element to the array's dtype.
void narrow(Array& array);
/// Turns negative elements to zero.
void rectify(Step& step, Array& array);
/// Of a float dtype.
void exponentiate(Array& array);

} // namespace kshelf::run::tile
