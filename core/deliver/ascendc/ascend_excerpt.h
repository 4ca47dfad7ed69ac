#pragma once

#include "core/deliver/ascendc/needs.h"
#include "core/deliver/excerpt.h"

namespace kshelf {

/// The needed pieces in order, with their comments, and the kernel called `name`.
/// What comes from a local header stands in place of its `#include`, so that the result is one file.
Excerpt ascendExcerptOf(const Program& program, const Needs& needs, const Kernel& kernel, const std::string& name);

} // namespace kshelf
