#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// The kernels of an Ascend C file, without what its headers hold.
Result<KernelFile> readAscendFile(std::string_view text, const std::string& path);

} // namespace kshelf
