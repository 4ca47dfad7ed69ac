#pragma once

#include "core/base/encoding.h"
#include "core/base/text.h"

#include <functional>

// Reading the disk. A path that starts with `:/` names a built-in resource.
namespace kshelf {

bool isFile(const std::string& path);
bool isFolder(const std::string& path);
/// True for a dangling symbolic link too, since it occupies the name.
bool pathExists(const std::string& path);
std::string absolutePath(const std::string& path);
/// With symbolic links resolved; empty if there is no such file.
std::string realPath(const std::string& path);

/// Refuses what is no regular file, or is over the size limit. Errors name the file as `shownAs`.
Result<std::string> readBytes(const std::string& path, const std::string& shownAs);
Result<DecodedText> readText(const std::string& path, const std::string& shownAs);
/// A file built into the program. A missing one is a fault of the build, and throws.
std::string resourceText(const std::string& name);

/// Names of everything in `folder`, sorted.
Strings entriesIn(const std::string& folder);
/// Those of them that are folders, and not hidden.
Strings subfolders(const std::string& folder);

/// Differs whenever the file has changed. Empty if there is no such file.
std::string versionOf(const std::string& path);

struct FileList {
    Strings paths;                 ///< Sorted, relative to the folder.
    Strings links;                 ///< Those of them that are symbolic links.
    std::vector<Error> unreadable; ///< Folders that could not be listed, by the same paths; the folder itself is ".".
    bool complete = true;          ///< False if the walk stopped at the limit.
};

struct WalkOptions {
    /// Whether to list a file or enter a folder, by its relative path. Asked level by level, in the order of names.
    std::function<bool(const std::string& path, bool isFolder)> takes;
    bool entersLinkedFolders = false; ///< Each real folder is still entered only once.
};

/// Always leaves out version-control folders, `__pycache__` and dangling links.
FileList filesBelow(const std::string& folder, const WalkOptions& options = {});

} // namespace kshelf
