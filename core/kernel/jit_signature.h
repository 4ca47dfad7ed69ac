// What pyasc and Triton say of a kernel beyond its parameters' names: constants, pointers and tuning.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

void readJitSignatures(KernelFile& file);

} // namespace kshelf
