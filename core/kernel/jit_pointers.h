#pragma once

#include "core/kernel/definitions.h"

namespace kshelf {

/// Finds which parameters of a pyasc or Triton kernel are pointers, and which it reads and writes, helpers included.
void traceJitPointers(const ModuleView& module, Definition& definition);

} // namespace kshelf
