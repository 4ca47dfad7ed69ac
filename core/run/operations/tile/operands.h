// How tile operations see their operands.
#pragma once

#include "core/run/model/tile_access.h"

namespace kshelf::run::tile {

/// The same tile with another valid shape.
TileView window(const TileView& tile, long long rows, long long columns);
/// The same bytes as elements of another dtype. Rows keep their pitch.
TileView retyped(TileView tile, Dtype dtype);
/// As unsigned integers of the same width, for operations that only move elements.
TileView asBits(const TileView& tile);
/// One row of everything from the view's first element to the end of the tile, in the order of memory.
TileView flattened(const TileView& tile);

/// Halts, as not modelled, unless the parameter's dtype `isModelled`.
void requireDtype(Step& step, std::string_view parameter, bool isModelled);
/// Halts, as not modelled, for this value of an option.
[[noreturn]] void lacksOption(Step& step, std::string_view parameter, long long value);

/// A tile of `like`'s dtype, over `like`'s window: as on the device, its own valid shape plays no part.
/// A scalar gives one element.
Array readOperand(Step& step, std::string_view parameter, const TileView& like);
/// `dim`: 0 is one value a row, 1 one value a column.
bool isByRow(Step& step);

/// Halts if the window of a result is too large to exist, before an array is made for it.
void requireWindow(Step& step, const TileView& tile);
/// An array of the tile's dtype and valid shape, with `value` in each element.
Array filled(Step& step, const TileView& tile, const Scalar& value);

/// Element number `place(row, column)` of `from`, for each row and column.
template <typename Place>
Array picked(const Array& from, long long rows, long long columns, Place place) {
    Array result(from.dtype, rows, columns);
    const auto pick = [&](const auto* source, auto* target) {
        for (long long row = 0; row < rows; ++row)
            for (long long column = 0; column < columns; ++column)
                *target++ = source[place(row, column)];
    };
    if (isFloat(from.dtype))
        pick(from.reals.data(), result.reals.data());
    else
        pick(from.integers.data(), result.integers.data());
    pick(from.origins.data(), result.origins.data());
    return result;
}

Array transposed(const Array& array);
/// Repeats its rows and columns until it has this shape.
Array repeated(const Array& array, long long rows, long long columns);
/// The largest.
Origin originOf(std::span<const Origin> origins);

} // namespace kshelf::run::tile
