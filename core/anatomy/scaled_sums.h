// Finds a sum over an open axis that is scaled by the tile's extent, where the axis's own size would be right.
#pragma once

#include "core/anatomy/shapes.h"
#include "core/anatomy/windows.h"

namespace kshelf {

/// One `Exactly` condition, marked `unlessMeant`, for each such axis.
std::vector<ShapeCondition> scaledSumsOf(const ir::Function& function, const Scalars& scalars,
                                         const std::vector<TensorWindows>& windows);

} // namespace kshelf
