#pragma once

#include "core/kb/source_file.h"
#include "core/kernel/closure.h"

namespace kshelf {

/// The parts of a source that an export takes, as text.
struct Excerpt {
    std::string licence; ///< Empty, or whole lines.
    std::string code;
    std::vector<bool> takenLines;   ///< By line number in the source; item 0 is unused.
    std::vector<int> scrubbedLines; ///< Lines of kept statements from which a claim was cut.
};

/// The closure's statements in source order, with their comments, and the kernel called `name`.
Excerpt excerptOf(const SourceFile& source, const Kernel& kernel, const Closure& closure, const std::string& name);

} // namespace kshelf
