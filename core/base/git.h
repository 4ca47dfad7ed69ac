#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <map>
#include <optional>

namespace kshelf {

/// Questions to git about one work tree. Only plumbing that reads is used: no hook, filter or fetch runs.
class Git final {
public:
    explicit Git(std::string folder) : m_folder(std::move(folder)) {}

    /// An error if git is missing or the folder is in no work tree.
    Result<void> availability() const;
    /// The commit of a branch or tag, also under `origin/`. Empty if there is none, or the name is no plain name.
    std::string commitOf(const std::string& name) const;
    // Paths are relative to the folder.
    bool holds(const std::string& commit, const std::string& path) const;

    struct Revision {
        std::string commit;
        std::string date;
        std::string subject;
        std::string path; ///< From the top of the work tree, as the file was called then.
    };
    /// The commits that changed a file, newest first, through renames.
    Result<std::vector<Revision>> revisionsOf(const std::string& path, int most) const;
    Result<std::string> bytesAt(const Revision& revision) const;
    /// Whether these files, and no others, are what `commit` holds below the folder. Line ends may differ.
    bool matches(const std::string& commit, const Strings& paths) const;

private:
    Result<std::string> ask(const Strings& arguments) const;

    std::string m_folder;
};

} // namespace kshelf
