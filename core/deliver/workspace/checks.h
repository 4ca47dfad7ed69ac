#pragma once

#include "core/deliver/workspace/status.h"

namespace kshelf::workspace {

/// What the status rules look at, and what they have found so far.
struct Inspection {
    std::string folder;
    SnapshotPtr snapshot; ///< What selections are checked against. It may be a plain folder.
    Strings paths;
    Outcomes outcomes;
    Shelves shelves;

    Outcome& outcome(std::string_view rule);
    /// Records why a rule could not examine something.
    void skip(std::string_view rule, const std::string& reason);
    /// Reports at the first place where `words` stand in a file of the workspace, if they do.
    void report(std::string_view rule, const std::string& path, const std::string& words, std::string message);
};

Rules selectionRules();
Rules usageRules();
Rules exportRules();

/// With the usage file beside it.
SelectionStatus inspectSelection(Inspection& inspection, const std::string& path);
/// Whether the usage file holds.
bool inspectUsage(Inspection& inspection, const std::string& path, const Json& selection);
/// Nothing for a file without an origin line.
std::optional<ExportStatus> inspectExport(Inspection& inspection, const std::string& path);

} // namespace kshelf::workspace
