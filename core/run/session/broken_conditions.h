// A kernel may run clean and still leave input out, or scale it wrongly. Only its shape conditions know of that.
#pragma once

#include "core/run/session/open_shapes.h"

namespace kshelf::run {

/// Those that the shapes of its inputs break.
std::vector<ShapeCondition> brokenConditionsOf(const Anatomy& anatomy, const KnownShapes& shapes);

} // namespace kshelf::run
