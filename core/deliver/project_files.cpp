#include "core/deliver/project_files.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/kb/layout.h"

#include <algorithm>
#include <set>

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
    ProjectFiles files;
    std::set<std::string> visited{realPath(folder)};
    Strings folders{""};
    for (std::size_t next = 0; next < folders.size() && files.complete; ++next) {
        const std::string current = folders[next];
        for (const std::string& name : entriesIn(joinPath(folder, current))) {
            const std::string path = joinPath(current, name);
            const std::string diskPath = joinPath(folder, path);
            if (name.starts_with('.') || isOneOf(name, {"__pycache__", "node_modules", "site-packages"}))
                continue;
            if (isFile(diskPath))
                files.paths.push_back(path);
            else if (isFile(joinPath(diskPath, layout::topologyMap)) || isFile(joinPath(diskPath, layout::kernelIndex)))
                files.knowledgeBases.push_back(path);
            else if (isFolder(diskPath) && !isFile(joinPath(diskPath, "pyvenv.cfg")) &&
                     visited.insert(realPath(diskPath)).second)
                folders.push_back(path);
        }
        files.complete = files.paths.size() < limits::filesInFolder && folders.size() < limits::searchedFolders;
    }
    std::sort(files.paths.begin(), files.paths.end());
    return files;
}

} // namespace kshelf
