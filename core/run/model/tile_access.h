// A tile's elements, in whichever layout it keeps them.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// The valid window. For another part, pass a copy of the view with other `first...` and `valid...` fields.
Array readTile(Step& step, const TileView& tile);
/// Puts the array at the view's first row and column, whatever its valid shape is. The dtypes are the same.
void writeTile(Step& step, const TileView& tile, const Array& array);
/// An operation has used the tile as its work space.
void spoilTile(Step& step, const TileView& tile);

} // namespace kshelf::run
