// Writes the text of an Ascend C export.
#pragma once

#include "core/deliver/ascendc/needs.h"
#include "core/deliver/excerpt.h"

namespace kshelf {

/// The needed items in order, with their comments, and the kernel called `name` if that is given.
Excerpt ascendExcerptOf(const Program& program, const Needs& needs, const std::optional<std::string>& name);

} // namespace kshelf
