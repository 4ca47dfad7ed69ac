#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// Fills in `launchForm` and `launchNote`, from the kernel's dialect and signature.
void describeLaunch(Kernel& kernel);

/// "vector", "cube", "mix" or "aicpu" by an Ascend C kernel's attributes; "simt" with none; empty for only
/// `__aicore__`.
std::string entryTypeOf(const Kernel& kernel);

} // namespace kshelf
