// Puts the kept statements of several modules in order, and rewrites their imports and names for one file.
#pragma once

#include "core/kernel/closure/names.h"

namespace kshelf::closure {

/// An item of an import that the export still has.
struct KeptImport {
    const SourceModule* module = nullptr;
    const python::Import* statement = nullptr;
    const python::Alias* alias = nullptr;
};

struct Assembly {
    Closure closure; ///< Without its cautions.
    std::vector<KeptImport> imports;
};

/// A copied module's code stands where it was first imported.
Result<Assembly> assemble(Needs& needs, const ExportNames& names);

} // namespace kshelf::closure
