#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <map>
#include <optional>

// Questions to git about one work tree. Only commands that read are used: no hook, filter or fetch runs.
// When git itself fails, the answer is an error with git's own words, never a "no".
namespace kshelf {

class Git final {
public:
    /// Paths are relative to this folder, unless a function says otherwise.
    explicit Git(std::string folder) : m_folder(std::move(folder)) {}

    /// Whether the folder, or one above it, has a `.git`. This asks only the disk.
    bool hasRepository() const;
    /// The commit that is checked out. Empty before the first commit.
    Result<std::string> head() const;
    /// The commit of a revision such as `main` or `HEAD~2`, also under `origin/`. Empty if there is none.
    Result<std::string> commitOf(const std::string& revision) const;
    /// The newest commit that both have. Empty if there is none.
    Result<std::string> mergeBase(const std::string& first, const std::string& second) const;
    Result<bool> isShallow() const;
    /// Local and remote branches, and tags; the most recently changed first.
    Result<Strings> refs() const;
    /// The folder's path from the top of the work tree, with a final `/` unless it is empty.
    Result<std::string> prefix() const;
    /// The absolute path of the `.git` folder.
    Result<std::string> gitFolder() const;

    Result<bool> holds(const std::string& commit, const std::string& path) const;
    /// The untracked files below these paths that git ignores. A repository inside this one ends in `/`.
    Result<Strings> ignored(const Strings& paths) const;

    struct Revision {
        std::string commit;
        std::string date;
        std::string subject;
        std::string path; ///< From the top of the work tree, as the file was called then.
    };
    /// The commits that changed a file, newest first, through renames.
    Result<std::vector<Revision>> revisionsOf(const std::string& path, int most) const;
    Result<std::string> bytesAt(const Revision& revision) const;
    /// Whether these files (sorted), and no others, are what `commit` holds below the folder. Line ends may differ.
    Result<bool> matches(const std::string& commit, const Strings& paths) const;

    struct Entry {
        enum class Kind { File, Link, Submodule };

        Kind kind = Kind::File;
        std::string object;
        std::string path; ///< From the top of the work tree.
    };
    /// Every file of a commit.
    Result<std::vector<Entry>> tree(const std::string& commit) const;
    /// The bytes of each object; nothing for one over the size limit.
    Result<std::vector<std::optional<std::string>>> contents(const Strings& objects) const;
    /// Pairs the files of two folders by their likeness: the path below `before`, then that below `after`.
    Result<std::map<std::string, std::string>> renames(const std::string& before, const std::string& after) const;

private:
    /// Several commands answer "no" by exit status 1 and no complaint. That gives what they printed.
    Result<std::string> ask(const Strings& arguments, std::string_view input = {}) const;
    Result<std::string> askLine(const Strings& arguments) const;

    std::string m_folder;
};

} // namespace kshelf
