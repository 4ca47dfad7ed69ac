#include "core/deliver/project_files.h"

#include "core/base/paths.h"
#include "core/kb/locate.h"

namespace kshelf {

std::string operatorAt(std::string_view path) {
    const auto parts = split(path, '/');
    // The file lies in the operator's folder or in a class's, so a `custom` further up is some other folder.
    for (const std::size_t depth : {3, 4}) {
        if (parts.size() >= depth && parts[parts.size() - depth] == operatorsFolder)
            return std::string(parts[parts.size() - depth + 1]);
    }
    return {};
}

ProjectFiles projectFiles(const std::string& folder) {
    Strings knowledgeBases;
    const auto isTheUsers = [&](const std::string& path, bool isFolder) {
        const std::string name = fs::path(path).filename().string();
        if (name.starts_with('.') || isOneOf(name, {"node_modules", "site-packages"}))
            return false;
        if (isFolder && holdsKnowledgeBase(joinPath(folder, path))) {
            knowledgeBases.push_back(path);
            return false;
        }
        return !isFolder || !isFile(joinPath(folder, path + "/pyvenv.cfg"));
    };
    FileList files = filesBelow(folder, {.takes = isTheUsers, .entersLinkedFolders = true});
    return {std::move(files), std::move(knowledgeBases)};
}

} // namespace kshelf
