// Finds where a Python file launches its kernels, with what prepares their arguments and rearranges their results.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// Fills in each kernel's `driverSteps`.
void addDriverSteps(KernelFile& file);

} // namespace kshelf
