// A SIMT thread's place in the grid.
#pragma once

#include "core/run/engine/core.h"
#include "core/run/model/step.h"

namespace kshelf::run::simt {

/// Halts outside a SIMT function.
const Thread& threadOf(Step& step);

} // namespace kshelf::run::simt
