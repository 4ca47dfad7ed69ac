// Finds a Python file's kernels: at the top level, nested in blocks and functions, and made by assignments.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// Fills in `file.definitions` and `file.dialect`, and gives the statements that are factories their role.
void findDefinitions(KernelFile& file);

} // namespace kshelf
