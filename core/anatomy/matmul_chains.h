// Finds a matmul chain whose first round is never `Final`, so that its loop must run at least twice.
#pragma once

#include "core/anatomy/shapes.h"

namespace kshelf {

/// The `AtLeast` condition on the size that ends that loop.
std::optional<ShapeCondition> shortestChainOf(const ir::Function& function);

} // namespace kshelf
