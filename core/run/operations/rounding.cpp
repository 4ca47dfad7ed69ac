#include "core/run/operations/rounding.h"

namespace kshelf::run {

Rounding roundingOf(Step& step, std::string_view otherwise, Dtype from, Dtype to) {
    const std::string_view mode = step.option("mode", otherwise);
    if (mode == "CAST_NONE") // As a cast in C.
        return isFloat(to) ? Rounding::NearestEven : Rounding::TowardZero;
    if (mode == "CAST_RINT")
        return Rounding::NearestEven;
    if (mode == "CAST_ROUND")
        return Rounding::NearestAway;
    if (mode == "CAST_FLOOR")
        return Rounding::Floor;
    if (mode == "CAST_CEIL")
        return Rounding::Ceiling;
    if (mode == "CAST_TRUNC")
        return Rounding::TowardZero;
    if (mode == "CAST_ODD" && from == Dtype::Fp32 && to == Dtype::Fp16)
        return Rounding::Odd;
    step.lacks(std::string("mode=").append(mode));
}

} // namespace kshelf::run
