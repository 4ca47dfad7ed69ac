#pragma once

#include "core/kernel/closure.h"
#include "core/kernel/surroundings.h"

namespace kshelf {

/// What whoever takes this closure should know about it, in line order.
std::vector<Caution> cautionsFor(const Closure& closure, const Kernel& kernel, const KernelFile& file,
                                 const Surroundings& around, std::string_view text);

} // namespace kshelf
