#pragma once

#include "core/base/encoding.h"
#include "core/base/text.h"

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

/// Names of the folders in `folder`, sorted, without hidden ones.
Strings subfolders(const std::string& folder);

/// Names of everything in `folder`, sorted.
Strings entriesIn(const std::string& folder);

/// Differs whenever the file has changed. Empty if there is no such file.
std::string versionOf(const std::string& path);

struct FileList {
    Strings paths; ///< Sorted, relative to the folder.
    Strings links; ///< Those of them that are symbolic links.
    bool complete = true;
};

/// Leaves out version-control folders and `__pycache__`, and dangling links, and enters no linked folder.
FileList filesBelow(const std::string& folder);

} // namespace kshelf
