// Finds the modules that a file imports relatively or from its own folder. Only those are copied into an export.
#pragma once

#include "core/kernel/closure.h"
#include "core/kernel/closure/effects.h"
#include "core/kernel/closure/library.h"

#include <deque>

namespace kshelf::closure {

struct SourceModule {
    SourceModule(std::string where, const KernelFile& read, int importLine);

    const std::string path;
    const KernelFile& file;
    const python::SemanticModel& model;
    const int line; ///< Of the import in the kernel's file that leads to it; 0 for that file itself.
    const Effects effects;
    Immutables immutables;
    std::vector<const python::Import*> imports; ///< All of them, in source order.
    std::set<std::size_t> kept;                 ///< The statements that the export takes.
};

/// What an import stands for.
struct Target {
    SourceModule* module = nullptr;         ///< Null if it comes from elsewhere.
    const python::Symbol* symbol = nullptr; ///< Null for the module itself.

    bool operator==(const Target&) const = default;
};

/// A target that a chain of attributes leads to.
struct Member {
    Target target;
    std::size_t attributes = 0; ///< How many of them it takes.
};

class Modules final {
public:
    Modules(const KernelFile& file, const std::string& path, const ModuleLoader& load);

    SourceModule& own() { return m_modules.front(); }
    std::deque<SourceModule>& all() { return m_modules; }
    /// While set, no further file is read, and an import of one fails.
    bool isFrozen = false;

    /// Whether the import is relative, or names a module in the importer's folder.
    bool isLocal(SourceModule& importer, const python::Import& import, const python::Alias& alias);
    /// The module that a `from` import names, or that `alias` of a plain one does. Null unless it is local.
    Result<SourceModule*> moduleOf(SourceModule& importer, const python::Import& import, const python::Alias& alias);
    Result<Target> targetOf(SourceModule& importer, const python::Import& import, const python::Alias& alias);
    /// What the last of a module's local star imports to offer that name offers.
    Target starTargetOf(SourceModule& importer, std::string_view name, const python::Import** through = nullptr);
    /// Follows a variable through imports, and through the attributes of `tail` while it is a local module.
    Result<Member> follow(SourceModule& module, const python::Symbol& symbol, std::string_view tail);
    /// The local module that a variable always holds, or null.
    SourceModule* moduleHeldBy(SourceModule& module, const python::Symbol& symbol);

private:
    Result<SourceModule*> open(const std::string& path, int line);
    Result<SourceModule*> openModule(const std::string& stem, int line);
    Result<Target> memberOf(SourceModule& module, std::string_view name, const python::Name* except = nullptr);
    /// Where a variable's value comes from, if all its bindings import one local thing; else the variable.
    Target originOf(SourceModule& module, const python::Symbol& symbol);

    const ModuleLoader& m_load;
    std::deque<SourceModule> m_modules;
    std::map<std::string, Result<SourceModule*>> m_opened;
    std::set<std::pair<const SourceModule*, std::string_view>> m_resolving; ///< Imports can form a cycle.
};

/// The item of an import statement that makes this binding.
const python::Alias& aliasOf(const python::Binding& binding);

} // namespace kshelf::closure
