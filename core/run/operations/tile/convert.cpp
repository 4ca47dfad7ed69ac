#include "core/run/operations/rounding.h"
#include "core/run/operations/tile/arithmetic.h"
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>

namespace kshelf::run::tile {
namespace {

using enum Dtype;

/// The instruction saturates to an integer dtype, but for these pairs, where it wraps as torch does.
bool saturates(Dtype from, Dtype to) {
    static constexpr std::pair<Dtype, Dtype> wrapping[]{{Fp16, Uint8}, {Fp16, Int8},   {Fp16, Int16},
                                                        {Fp32, Int16}, {Int32, Int16}, {Int64, Int32}};
    return !isFloat(to) && std::ranges::count(wrapping, std::pair(from, to)) == 0;
}

/// Whether a float overflows or saturates depends on a control register that the API does not describe.
void refuseOverflow(Step& step, const Array& source, const Array& result) {
    const auto isLost = [](float before, float after) { return std::isfinite(before) && !std::isfinite(after); };
    int lost = 0;
    for (std::size_t index = 0; index < std::min(source.reals.size(), result.reals.size()); ++index)
        lost += isLost(source.reals[index], result.reals[index]) && source.origins[index] == 0 ? 1 : 0;
    if (lost > 0)
        step.lacks(std::string("abs(src) > max(").append(nameOf(result.dtype)).append(")"));
}

void cast(Step& step, std::string_view parameter) {
    const TileView& out = step.tile("out");
    const Array source = readTile(step, window(step.tile(parameter), out.validRows, out.validColumns));
    const Rounding rounding = roundingOf(step, "CAST_ROUND", source.dtype, out.dtype);
    // Here the pages promise a copy, but the instruction rounds to whole numbers.
    if (source.dtype == out.dtype && isFloat(out.dtype))
        step.lacks("out.dtype == src.dtype");
    const Array result = converted(source, out.dtype, rounding, saturates(source.dtype, out.dtype));
    refuseOverflow(step, source, result);
    writeTile(step, out, result);
}

/// The back end keeps the value before the cast in `lhs`.
Perform computeAndCast(Arithmetic arithmetic, bool rectifies) {
    return [=](Step& step) {
        const TileView& lhs = step.tile("lhs");
        Array result = readTile(step, lhs);
        combine(step, arithmetic, result, readOperand(step, "rhs", lhs));
        narrow(result);
        if (rectifies)
            rectify(step, result);
        writeTile(step, lhs, result);
        requireDtype(step, "out", step.dtype("target_type") == step.tile("out").dtype);
        cast(step, "lhs");
    };
}

/// One FP32 value for each row.
Array readFactors(Step& step, std::string_view parameter, long long rows) {
    const TileView& tile = step.tile(parameter);
    requireDtype(step, parameter, tile.dtype == Fp32);
    return readTile(step, window(tile, rows, 1));
}

void quant(Step& step) {
    const TileView& out = step.tile("out");
    const TileView& src = step.tile("src");
    const bool isSymmetric = step.option("mode", "SYM") == "SYM";
    requireDtype(step, "src", src.dtype == Fp32);
    requireDtype(step, "out", out.dtype == (isSymmetric ? Int8 : Uint8));
    Array values = readTile(step, src);
    combine(step, Arithmetic::Mul, values, readFactors(step, "scale", values.rows));
    if (isSymmetric)
        step.ignore("offset");
    else
        combine(step, Arithmetic::Add, values, readFactors(step, "offset", values.rows));
    writeTile(step, out, converted(values, out.dtype, Rounding::NearestEven, true));
}

void dequant(Step& step) {
    const TileView& out = step.tile("out");
    requireDtype(step, "out", out.dtype == Fp32);
    Array values = converted(readTile(step, window(step.tile("src"), out.validRows, out.validColumns)), Fp32);
    combine(step, Arithmetic::Sub, values, readFactors(step, "offset", values.rows));
    combine(step, Arithmetic::Mul, values, readFactors(step, "scale", values.rows));
    writeTile(step, out, values);
}

} // namespace

void addConversions(Operations& operations) {
    operations["cast"] = [](Step& step) { cast(step, "src"); };
    operations["add_relu_cast"] = computeAndCast(Arithmetic::Add, true);
    operations["sub_relu_cast"] = computeAndCast(Arithmetic::Sub, true);
    operations["mul_cast"] = computeAndCast(Arithmetic::Mul, false);
    operations["quant"] = quant;
    operations["dequant"] = dequant;
}

} // namespace kshelf::run::tile
