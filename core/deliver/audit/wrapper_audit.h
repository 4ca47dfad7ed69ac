#pragma once

#include "core/base/result.h"
#include "core/base/rule.h"
#include "core/base/text.h"
#include "core/checks/wrapper/profile.h"

namespace kshelf {

class SourceFile;

Rules wrapperRules();
/// Why the rules on wrappers were skipped.
std::string noWrapperFound();

struct WrapperAudit {
    Strings wrappers; ///< Those that were followed. With none, the rules on wrappers are skipped, never passed.
    bool holdsKernelCode = false; ///< A kernel, a launch or a wrapper.
    bool lacksWrapper = false;    ///< It has a PyPTO-Pro kernel, and no wrapper.
    Outcomes outcomes;            ///< One for each of `wrapperRules()`.
};

/// The wrapper boundary in one Python file. For pyasc and Triton-Ascend, the launch form and inherited claims.
/// A file that cannot be read or parsed is an error.
/// `diskPath`, if the file's own path is only a part of it, tells whether this is an operator's deliverable.
Result<WrapperAudit> auditWrappers(const SourceFile& file, Profile profile = Profile::Strict,
                                   const std::string& diskPath = {});
Result<WrapperAudit> auditWrappers(const std::string& text, const std::string& path, Profile profile = Profile::Strict);

} // namespace kshelf
