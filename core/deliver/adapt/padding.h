// Part of `--repack`: a single row or column that a new constant made too short still fills whole blocks.
#pragma once

#include "core/deliver/adapt/draft.h"

namespace kshelf::adapt {

/// Rounds up the declared extent of each such UB tile, and keeps its valid shape as it was. Where the kernel would then
/// compute something else, the draft stays as it is, and the kernel rules refuse it.
Result<Draft> padded(const Draft& draft, const ir::Function& original, Strings& remarks);

} // namespace kshelf::adapt
