#pragma once

#include "core/kernel/definitions.h"

namespace kshelf {

/// What pyasc and Triton say of a kernel beyond its parameters' names: constants, pointers, tuning and the grid.
void readJitSignature(const ModuleView& module, Definition& definition);

} // namespace kshelf
