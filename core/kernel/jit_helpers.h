// pyasc and Triton put one decorator on kernels and helpers alike. This tells them apart by how they are used.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

void tellHelpersFromKernels(KernelFile& file);

} // namespace kshelf
