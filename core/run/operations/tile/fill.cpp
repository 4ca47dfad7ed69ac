#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <limits>

namespace kshelf::run::tile {
namespace {

void fill(Step& step, const TileView& tile, const Scalar& value) {
    if (tile.validRows > 0 && tile.validColumns > 0)
        writeTile(step, tile, filled(step, tile, value));
}

/// It counts along the first row, and leaves any other alone.
void fillIndex(Step& step) {
    const TileView& out = step.tile("out");
    requireDtype(step, "out", !isFloat(out.dtype) && bitsOf(out.dtype) <= 32);
    Array numbers = filled(step, window(out, 1, out.validColumns), step.scalar("start"));
    for (long long column = 0; column < numbers.columns; ++column)
        numbers.integers[column] += column;
    writeTile(step, out, numbers);
}

/// The extremes of a float dtype are its infinities.
Scalar paddingOf(Step& step, const TileView& out) {
    if (out.pad == "zero")
        return Scalar::ofInteger(0);
    if ((out.pad != "min" && out.pad != "max") || out.space != ir::Space::Ub)
        step.lacks(std::string("pad=").append(out.pad.empty() ? "null" : out.pad));
    requireDtype(step, "out", !isFloat(out.dtype) || out.dtype >= Dtype::Fp16);
    const double extreme = (out.pad == "min" ? -1 : 1) * std::numeric_limits<double>::infinity();
    return isFloat(out.dtype) ? Scalar::ofReal(extreme)
                              : Scalar::ofInteger(saturated(extreme, out.dtype, Rounding::TowardZero));
}

void fillPad(Step& step, bool isInPlace) {
    const TileView& out = step.tile("out");
    const TileView& src = step.tile("src");
    requireDtype(step, "src", bitsOf(src.dtype) == bitsOf(out.dtype));
    const Scalar padding = paddingOf(step, out);
    const bool isInUb = out.space == ir::Space::Ub;
    // In L1 the instruction copies nothing, though the API's page says that it does.
    if (!isInUb && out.address != src.address)
        step.lacks("out.addr != src.addr");
    if (isInUb && !isInPlace)
        writeTile(step, asBits(out), readTile(step, asBits(src)));

    // Rows are padded to their declared width, but in UB only down to the last valid row of `out`.
    const long long width = out.columns - out.firstColumn;
    const long long height = isInUb ? out.validRows : out.rows - out.firstRow;
    fill(step, windowOf(out, 0, src.validColumns, src.validRows, width - src.validColumns), padding);
    fill(step, windowOf(out, src.validRows, 0, height - src.validRows, width), padding);
}

} // namespace

void addFills(Operations& operations) {
    operations["expands"] =
        operations["full"] = [](Step& step) { fill(step, step.tile("out"), step.scalar("scalar")); };
    operations["fill_index"] = fillIndex;
    operations["fillpad"] = [](Step& step) { fillPad(step, step.option("mode") == "INPLACE"); };
    operations["fillpad_expand"] = [](Step& step) { fillPad(step, false); };
    operations["fillpad_inplace"] = [](Step& step) { fillPad(step, true); };
}

} // namespace kshelf::run::tile
