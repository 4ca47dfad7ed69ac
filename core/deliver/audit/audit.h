#pragma once

#include "core/base/error.h"
#include "core/deliver/audit/wrapper_audit.h"
#include "core/kb/source_file.h"

namespace kshelf {

namespace ir {
struct Target;
}
struct Progress;

struct AuditOptions {
    Profile profile = Profile::Strict;
    std::shared_ptr<const ir::Target> platform; ///< Null for the built-in capacities.
};

struct AuditedFile {
    SourcePtr source;
    Strings wrappers;
    bool lacksWrapper = false;
};

struct Audit {
    Outcomes outcomes;
    std::vector<AuditedFile> files; ///< Those with kernel code, and those that were named.
    std::vector<Error> unreadable;  ///< The paths that were named and could not be read.
    Strings leftOut;                ///< Knowledge bases inside the folders: their drivers are not bound.
};

/// The wrapper rules, the tile rules, those for Ascend C packages, and the one for a file that cannot be read.
Rules auditRules();

/// Files, and whole folders. Relative paths start at `folder`, and findings name files the way `paths` do.
Audit auditPaths(const Strings& paths, const std::string& folder, const AuditOptions& options,
                 Progress* progress = nullptr);

/// One Python or package file that has been read already. It has no findings if it holds no kernel code.
Findings auditSource(const SourcePtr& source, const AuditOptions& options);

/// What was and was not audited, in a sentence.
std::string describeScope(const Audit& audit);

} // namespace kshelf
