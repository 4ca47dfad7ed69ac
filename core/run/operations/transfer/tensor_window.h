// The part of a tensor that a load or a store moves.
#pragma once

#include "core/run/model/grid.h"

namespace kshelf::run {

/// As large as the tile's valid window, where the step's offsets and `order` put it.
Grid openTensor(Step& step, const TensorView& tensor, const TileView& tile, Access kind);

} // namespace kshelf::run
