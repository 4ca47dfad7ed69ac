#pragma once

#include "core/base/result.h"

#include <optional>
#include <string_view>
#include <vector>

// A reader sees the old file or the whole new one, whatever fails.
namespace kshelf {

/// Makes the folders it needs. Refuses if the name is taken, even by a file that appears meanwhile.
Result<void> createFile(const std::string& path, std::string_view bytes);

/// Keeps the file's permissions.
Result<void> replaceFile(const std::string& path, std::string_view bytes);

struct FileChange {
    std::string path;
    std::string_view bytes;
    std::optional<std::string_view> before; ///< What it replaces. Nothing for a file that must be new.
    bool executable = false;
};

/// All the files are written, or none: each is staged in full before the first takes its place.
Result<void> writeFiles(const std::vector<FileChange>& changes);

} // namespace kshelf
