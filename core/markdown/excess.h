#pragma once

#include "core/base/result.h"

namespace kshelf::markdown {

/// Refuses the few shapes of page on which cmark-gfm's time or memory grows with the square of their size.
Result<void> checkLimits(std::string_view text, const std::string& path);

} // namespace kshelf::markdown
