#pragma once

#include "core/base/result.h"
#include "core/base/rule.h"
#include "core/kb/snapshot.h"
#include "core/review/fingerprint.h"

namespace kshelf {

namespace ir {
struct Target;
}
struct Progress;

struct CheckOptions {
    Strings rules;   ///< Empty for all.
    Strings ignored; ///< Files that lie in the knowledge base without being part of it, such as a baseline.
    std::shared_ptr<const ir::Target> platform; ///< Null for the built-in capacities.
};

/// The rules that apply to a knowledge base, in the order in which they run.
Rules checkRules();
/// Those that `changesSince` applies.
Rules changeRules();
/// An error for a folder that is no knowledge base, and for a name that is in neither list.
Result<Outcomes> checkKnowledgeBase(const Snapshot& snapshot, const CheckOptions& options = {},
                                    Progress* progress = nullptr);
/// The file that a finding of that check is about.
SourcePtr sourceOf(const Snapshot& snapshot, const Finding& finding);
std::vector<Fingerprint> fingerprintsOf(const Findings& findings, const Snapshot& snapshot);

} // namespace kshelf
