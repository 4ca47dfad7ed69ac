// Adapts a PyPTO-Pro kernel by rewriting its file's text: other constants, another dtype, a new layout.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/base/finding.h"
#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/kb/source_file.h"

namespace kshelf {

struct Adapted {
    Adaptation adaptation;
    SourcePtr source; ///< The whole file, rewritten. Only `kernel` in it is checked.
    const Kernel* kernel = nullptr;
    AnatomyPtr anatomy; ///< Never null.
    Findings findings;  ///< Of the kernel rules.
    Strings remarks;    ///< What did not change, and might have been expected to.
    /// Why it must not be exported: it has a fault that the original lacks. It can still be shown and run.
    std::optional<Error> objection;
    Adaptation::Pairs overrides;   ///< The values that `source` cannot hold, and must be lowered with.
    std::optional<Error> omission; ///< Why the first of those stops an export.
};

using AdaptedPtr = std::shared_ptr<const Adapted>;

/// Fails if the text cannot be rewritten. With a null `target`, built-in capacities apply.
Result<AdaptedPtr> tryAdaptation(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                                 const ir::Target* target);

/// Fails on an objection too. A refusal ends with what would work.
Result<AdaptedPtr> adaptKernel(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                               const ir::Target* target);

/// A few adaptations near one that was refused, the nearest first. Each has been tried, and met no objection.
std::vector<Adaptation> alternativesTo(const SourcePtr& source, const Kernel& kernel, const Adaptation& refused,
                                       const ir::Target* target);

/// Whether the kernel has a constant, a factory's parameter or a value for each launch of that name.
bool canSet(const SourcePtr& source, const Kernel& kernel, std::string_view name);

/// The edits that lay one kernel's tiles out again, and leave the file's other kernels as they are.
/// Empty if they are packed already.
Result<std::vector<TextEdit>> repackEdits(const SourcePtr& source, const Kernel& kernel, const ir::Target* target);

} // namespace kshelf
