#pragma once

#include "core/base/result.h"

#include <string_view>

// A reader sees the old file or the whole new one, whatever fails.
namespace kshelf {

/// Makes the folders it needs. Refuses if the name is taken, even by a file that appears meanwhile.
Result<void> createFile(const std::string& path, std::string_view bytes);

/// Keeps the file's permissions.
Result<void> replaceFile(const std::string& path, std::string_view bytes);

} // namespace kshelf
