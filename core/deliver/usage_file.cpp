#include "core/deliver/usage_file.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/deliver/project_files.h"
#include "core/deliver/selection_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace kshelf {
namespace {

Json draftFor(const Json& selection, const std::string& file) {
    Json draft;
    for (const char* key : {"schema_version", "op", "class_id"})
        draft[key] = memberOf(selection, key);
    for (const std::string& page : selectedPages(selection))
        draft["invariants"].push_back(
            {{"reference", page},
             {"invariant", fmt::format("{}: what this page requires of the code", unfilledMark)},
             {"implementation",
              {{"file", file},
               {"symbol", fmt::format("{}: the function that meets it", unfilledMark)},
               {"status",
                fmt::format("{}: implemented; or deviated or not_applicable, with a justification", unfilledMark)}}}});
    return draft;
}

} // namespace

Strings selectedPages(const Json& selection) {
    Strings pages;
    for (const char* list : {"required_constraints", "optional_patterns"}) {
        for (const Json& item : itemsOf(memberOf(selection, list)))
            appendOnce(pages, stringOf(item, "path"));
    }
    std::erase(pages, "");
    return pages;
}

void addUsageDrafts(const TopologyMap& map, const std::string& workspace, const std::string& op, Scaffold& made) {
    const std::string own = joinPath(operatorsFolder, op);
    Strings classes = subfolders(joinPath(workspace, own));
    classes.insert(classes.begin(), ".");
    for (const std::string& name : classes) {
        const std::string folder = joinPath(own, name);
        const std::string usage = joinPath(folder, usageFileName(map));
        const std::string selectionPath = joinPath(joinPath(workspace, folder), selectionFileName(map));
        const auto selection = readJsonObject(selectionPath, selectionPath);
        // `status` says what is wrong with a selection that cannot be read.
        if (!selection || selectedPages(*selection).empty() || pathExists(joinPath(workspace, usage)))
            continue;
        made.files.push_back(
            {usage, formatJson(draftFor(*selection, fs::path(made.files.front().path).filename().string()))});
        made.gaps.push_back("each entry of " + usage);
    }
}

} // namespace kshelf
