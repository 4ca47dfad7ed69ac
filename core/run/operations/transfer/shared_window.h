// A tile that one kind of core fills and the other reads. Each core has its own copy of the tile's valid shape.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// For a `move` between the cube and a vector core: warns if only the core that reads the tile sets a valid shape.
void warnOfOneSidedWindow(Step& step, const TileView& to, const TileView& from);

} // namespace kshelf::run
