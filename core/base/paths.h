#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Operations on the text of a path with `/` separators. None touches the disk.
namespace kshelf {

namespace fs = std::filesystem;

/// `relative` seen from `folder`, with `.` and `..` resolved. An absolute `relative` stands alone.
std::string joinPath(std::string_view folder, std::string_view relative);
/// In lower case, without the dot.
std::string extensionOf(std::string_view path);
/// Whether a path from `joinPath` is absolute or climbs out of the folder it is relative to.
bool leavesFolder(std::string_view path);
/// `path` relative to `folder`, if it lies below it.
std::optional<std::string> pathBelow(std::string_view folder, std::string_view path);

} // namespace kshelf
