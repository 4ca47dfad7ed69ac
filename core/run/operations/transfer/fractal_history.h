// How each fractal tile was last written. Its writer and its reader each work the layout out from a valid shape, and
// where they differ the reader gets defined elements from the wrong places.
#pragma once

#include "core/run/model/grid.h"

namespace kshelf::run {

/// As `openTile`, and remembers the layout.
Grid openToWrite(Step& step, const TileView& tile);
/// As `openTile`, and reports a layout other than the writer's.
Grid openToRead(Step& step, const TileView& tile);

/// The operation that last wrote the tile, if nothing has read it since.
std::optional<std::size_t> unreadWriterOf(Step& step, const TileView& tile);

/// The tile as an instruction sees it that packs `rows` by `columns` elements, whatever the tile's type says.
TileView packed(TileView tile, long long rows, long long columns);

} // namespace kshelf::run
