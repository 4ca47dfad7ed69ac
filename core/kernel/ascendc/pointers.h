#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// Finds which pointers an Ascend C kernel reads and writes, and as what type, through its own file's device code.
void traceAscendPointers(std::string_view text, const ascendc::Unit& unit, Kernel& kernel);

} // namespace kshelf
