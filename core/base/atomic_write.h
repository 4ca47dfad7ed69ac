#pragma once

#include "core/base/result.h"

#include <optional>
#include <string_view>
#include <vector>

// Writing files so that a failure, a signal or another writer loses nothing.
// A replaced file keeps its owner, group, permissions, extended attributes and links. Where a rename would lose one of
// them (a hard link, or an owner that we may not give), the file is overwritten in place and put back on a failure.
namespace kshelf {

/// Makes the folders it needs. Refuses if the name is taken, even by a file that appears meanwhile.
Result<void> createFile(const std::string& path, std::string_view bytes);

/// Replaces whatever the file holds.
Result<void> replaceFile(const std::string& path, std::string_view bytes);

struct FileChange {
    std::string path;
    std::string_view bytes;
    std::optional<std::string_view> before; ///< What the file must still hold. Nothing for a file that must be new.
    bool executable = false;
};

/// All the files are written, or none: each is staged in full before the first takes its place, and a signal that
/// would end the program waits for the last. Of two programs that change the same bytes, the second is refused.
Result<void> writeFiles(const std::vector<FileChange>& changes);

} // namespace kshelf
