// Gives the variables of several modules their names in the export's one namespace.
#pragma once

#include "core/kernel/closure/needs.h"

namespace kshelf::closure {

struct ExportNames {
    /// For each variable that the export binds or reads at its top level. Those that are one there share a name.
    std::map<const python::Symbol*, std::string> names;
    /// Imported variables that are simply the variable that they import, so that the import needs no replacement.
    std::set<const python::Symbol*> merged;
    /// Those whose names are taken by something else, in order.
    std::vector<Target> renamed;

    std::string_view of(const python::Symbol& symbol) const;
};

/// Refuses a `kernelName` that is taken, or that a local would hide where the kernel is named.
Result<ExportNames> nameVariables(Needs& needs, const std::string& kernelName);

} // namespace kshelf::closure
