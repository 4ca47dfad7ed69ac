#pragma once

#include "core/kernel/definitions.h"

namespace kshelf {

/// pyasc and Triton put one decorator on kernels and helpers alike. This tells them apart by how they are used.
void tellHelpersFromKernels(const ModuleView& module, Outline& outline);

} // namespace kshelf
