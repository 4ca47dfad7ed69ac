// Reads `TileType`, `make_tile` and `make_tile_group`.
#pragma once

#include "core/ir/evaluator/evaluator.h"

namespace kshelf::ir {

/// The record that `pl.TileType(...)` gives.
Value tileTypeOf(Evaluator& evaluator, const Arguments& arguments);

struct TileDeclaration {
    Tile tile;
    std::vector<std::string> unfolded; ///< A sentence for each part that is not known.
};

/// The arguments are frozen.
TileDeclaration declareTile(const Arguments& arguments, bool isGroup, std::string_view source);

} // namespace kshelf::ir
