// `--retype`: another dtype for a kernel's tensors and tiles.
#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/deliver/adapt/draft.h"

namespace kshelf::adapt {

/// Adds to `remarks` what keeps its dtype. With `casts`, the vector tiles do, and `withCasts` must follow.
Result<Draft> retyped(const Draft& draft, const Adaptation& adaptation, Strings& remarks);

/// Passes each load and store between a vector tile and a tensor of a new dtype through a tile of that dtype.
Result<Draft> withCasts(const Draft& draft, const Adaptation::Pairs& dtypes);

/// The dtypes that could stand in for this one: integers for an integer, and floats for a float.
Strings replacementsFor(std::string_view dtype);

/// The `TileType(...)` that the tile is declared with. Null if it has none.
const python::Call* typeCallOf(const Draft& draft, const ir::Tile& tile);

} // namespace kshelf::adapt
