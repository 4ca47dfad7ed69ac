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

/// The closure's pieces with their comments. There is a source for each of its modules.
Excerpt excerptOf(const std::vector<SourcePtr>& sources, const Closure& closure);

} // namespace kshelf
