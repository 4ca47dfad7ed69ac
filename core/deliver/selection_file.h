#pragma once

#include "core/deliver/export_write.h"
#include "core/select/routing.h"

#include <functional>

namespace kshelf {

/// What `KB_SELECTION.json` is made from.
struct Selection {
    std::string op;
    std::string classId = "."; ///< "." for an operator with one class.
    Request request;
    std::map<std::string, std::string> keptPatterns; ///< Each with the user's reason.
};

/// As the map's contract names them.
std::string selectionFileName(const TopologyMap& map);
std::string usageFileName(const TopologyMap& map);
/// Refuses a name that is not one plain folder name.
Result<std::string> selectionPath(const TopologyMap& map, const std::string& workspace, const Selection& selection);

/// A JSON object in which no key is repeated.
Result<Json> readJsonObject(const std::string& diskPath, const std::string& shownAs);
/// What a selection file of schema 2 or 3 asks for, as far as it can be read.
Selection selectionIn(const Json& json);
/// Unchecked and unhashed, for `selectionIn` to read back.
Json draftOf(const Selection& selection);
/// The workspace in which a file at `path` is that selection's.
std::optional<std::string> workspaceOfSelection(const std::string& path, const Selection& selection);
/// "sha256:" and the digest of the page's raw bytes.
Result<std::string> pageHash(const Snapshot& snapshot, const std::string& path);

/// Each kept pattern must be a candidate, and have a reason.
Result<void> checkKeptPatterns(const Selection& selection, const Routing& routing);
/// The file in the map's schema. Where there is one already, its unknown keys and its written reasons are kept.
Result<ExportWrite> planSelection(const Snapshot& snapshot, const Selection& selection, const std::string& workspace);
/// Writes what `revise` makes of the selection file of `named`, which is null if there is none yet. If another program
/// writes that file meanwhile, `revise` is asked again, so that neither change is lost.
Result<ExportWrite> reviseSelection(const Snapshot& snapshot, const std::string& workspace, const Selection& named,
                                    const std::function<Result<Selection>(const Json& old)>& revise);

} // namespace kshelf
