#pragma once

#include "core/base/rule.h"
#include "core/deliver/audit/audit.h"
#include "core/deliver/origin_line.h"
#include "core/kb/shelves.h"

namespace kshelf {

struct ExportStatus {
    enum class Source { Unchanged, Changed, Gone, Untracked, Unknown };

    std::string path;
    Origin origin;
    int line = 0; ///< Of its origin line.
    bool edited = false;
    Source source = Source::Unchanged; ///< Untracked for an export from a file on no shelf.
    std::string diff;                  ///< From today's export of its source to the code here.
    std::string sourceId;              ///< As `Sample::id`.
    std::string whyUnknown;            ///< As when its shelf is not open.

    /// "unchanged", "edited here", "changed upstream", ...
    std::string describe() const;
};

const char* sourceName(ExportStatus::Source source);

struct SelectionStatus {
    std::string path;
    bool valid = false;
    bool complete = false; ///< Neither this nor the next is set for a file that is no JSON object.
    bool fresh = false;
    std::string usagePath; ///< Empty if the usage file is not written yet.
    bool usageHolds = false;
    bool checked = true; ///< False without a knowledge base: it is then unknown whether it is valid, complete or fresh.

    std::string describe() const;
    std::string describeUsage() const;
};

struct OperatorStatus {
    std::string name; ///< Empty for the exports that lie in no operator's folder.
    std::vector<ExportStatus> exports;
    std::vector<SelectionStatus> selections;
    Strings wrappers;
    Findings findings;
    bool isListed = true; ///< False if one of its folders could not be read.
    std::vector<AuditedFile> files;
    std::string version; ///< Differs once a Python file of its own, or one outside every operator, has changed.

    std::string title() const;
    /// Its sources, then its selection and usage files, and whatever else has a finding.
    Strings paths() const;
    /// Its findings but `export-edited`: an export is there to be edited.
    Findings concerns() const;
    std::size_t openTodos() const;
    std::string describeTodos() const;
    /// The files whose tests `kshelf test` can run: each `test_*.py`, if it has a PyPTO-Pro kernel or wrapper.
    Strings testFiles() const;
    /// Those of `findings` that are about its code, but the TODOs.
    Findings auditFindings() const;
    std::string describeAudit() const;
};

/// Paths are relative to the workspace.
struct WorkspaceStatus {
    std::string folder;
    std::vector<OperatorStatus> operators;
    Outcomes outcomes; ///< Of `statusRules`, then of the audit.
};

Rules statusRules();
/// A user's project: each export against the shelf that it came from, and selections against the first knowledge base.
Result<WorkspaceStatus> statusOf(const std::string& folder, const Shelves& shelves, const AuditOptions& options,
                                 Progress* progress = nullptr);
/// Differs whenever a file that `statusOf` reads in the workspace has changed.
std::string workspaceVersion(const std::string& folder);

} // namespace kshelf
