// A fresh wrapper for a PyPTO-Pro deliverable whose kernel has been edited.
#pragma once

#include "core/kb/source_file.h"

namespace kshelf {

struct RegeneratedWrapper {
    std::string name;      ///< `<op>_wrapper`.
    std::string text;      ///< The whole file. Only the wrapper differs, and an import that it needs. May be unchanged.
    LineRange kernelLines; ///< In the file as it was.
    LineRange wrapperLines; ///< Likewise.
};

/// The wrapper that a scaffold would give the kernel as it is now. Edits in the old wrapper are lost.
/// Refuses a file that is no such deliverable, or has a syntax error.
Result<RegeneratedWrapper> regenerateWrapper(const SourceFile& file);

} // namespace kshelf
