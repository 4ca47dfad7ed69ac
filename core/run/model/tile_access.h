// A tile's elements, in whichever layout it keeps them.
#pragma once

#include "core/run/model/grid.h"

namespace kshelf::run {

/// Halts for an opaque dtype, and gives any other back.
Dtype requireValues(Step& step, Dtype dtype);

/// The valid window. For another part, pass a copy of the view with other `first...` and `valid...` fields.
Array readTile(Step& step, const TileView& tile);
/// Puts the array at the view's first row and column, whatever its valid shape is. The dtypes are the same.
void writeTile(Step& step, const TileView& tile, const Array& array);
/// An operation has used the tile as its work space.
void spoilTile(Step& step, const TileView& tile);

/// The valid window, opened.
Grid openTile(Step& step, const TileView& tile, Access kind);

/// The same bytes with rows and columns swapped: NZ becomes ZN, and so on.
TileView transposed(TileView tile);
/// A compact tile as the plain one that has the same layout, which no longer follows the valid window.
TileView laidOut(TileView tile);
/// A part of the view, which keeps its layout. `row` and `column` count from the view's first.
TileView windowOf(const TileView& tile, long long row, long long column, long long rows, long long columns);
/// The valid window, grown to whole fractals as far as the tile reaches.
TileView wholeFractalsOf(const TileView& tile);

/// To a multiple of `unit`. It cannot overflow.
long long roundedUp(long long value, long long unit);

} // namespace kshelf::run
