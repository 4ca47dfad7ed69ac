#pragma once

#include "core/kernel/anatomy/value.h"

namespace kshelf::folding {

/// The value of `pl.TileType(...)`.
Value tileTypeOf(const Call& call);

struct Declaration {
    Tile tile;
    Strings unfolded; ///< A sentence for each part that is not known.
    Marks marks;      ///< What its size and place were computed from.
};

/// Reads `pl.make_tile(...)` or `pl.make_tile_group(...)`.
Declaration declarationOf(const Call& call, bool isGroup);

} // namespace kshelf::folding
