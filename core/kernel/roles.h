// Tells the driver's statements from the rest, by what they do before what they are called.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

void assignRoles(KernelFile& file);

} // namespace kshelf
