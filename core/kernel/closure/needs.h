// Finds the statements that a kernel needs, in its own file and in the modules that are copied from.
#pragma once

#include "core/kernel/closure/lifting.h"
#include "core/kernel/closure/modules.h"

namespace kshelf::closure {

/// A variable that a local import gives a value.
struct Link {
    SourceModule* importer = nullptr;
    const python::Symbol* symbol = nullptr;
    const python::Binding* binding = nullptr; ///< Null for a star import.
    Target target;
};

/// `module.name`, which the export spells `name`.
struct MemberUse {
    SourceModule* reader = nullptr;
    const python::Scope* scope = nullptr;
    Span span;
    Target target;
};

/// A statement that may change something that the kernel reads.
struct Change {
    SourceModule* module = nullptr;
    std::size_t offset = 0;
    std::string name; ///< Of what it changes.
};

struct Needs {
    const Kernel& kernel;
    Modules modules;
    std::size_t anchor = 0; ///< The kernel's statement, or that of the factory that it cannot leave.
    std::map<const python::Symbol*, SourceModule*> variables;
    std::map<std::string, bool> foreignReads; ///< Qualified names from modules that stay behind, and if each is called.
    std::vector<Link> links;
    std::vector<MemberUse> memberUses;
    std::vector<Change> keptChanges;
    std::vector<Change> droppedChanges; ///< They do not run on import.
    Strings unbound;                    ///< Names that a star import or the compiler must supply.

    /// "`k` cannot stand alone", for that reason.
    Failure refuse(const std::string& reason, const SourceModule& module, std::size_t offset) const;
};

/// Fills in the rest of `needs`, and each module's `kept`.
Result<void> findNeeds(Needs& needs);

} // namespace kshelf::closure
