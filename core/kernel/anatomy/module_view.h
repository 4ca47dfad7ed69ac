#pragma once

#include "core/kernel/dialect.h"
#include "core/python/imports.h"

namespace kshelf {

/// A module with its imports resolved: what the readers in this folder share while the syntax tree lives.
class ModuleView final {
public:
    ModuleView(const python::Node& root, std::string_view text);

    const python::Node& root() const { return m_root; }
    const LineIndex& lines() const { return m_lines; }
    /// PyPTO-Pro, unless the module uses only another one.
    const Dialect& dialect() const { return *m_dialect; }
    /// Whose jit decorator the expression is, bare or called with options; else null.
    const Dialect* dialectOf(const python::Node& expression) const;

    std::string resolve(std::string_view dotted) const { return m_aliases.resolve(dotted); }
    /// "matmul" for `pl.matmul`, "vf.add" for `vf.add`; empty for a name from elsewhere.
    std::string operationName(std::string_view dotted) const;
    /// Whether the expression is the jit decorator, bare or called with options.
    bool isJit(const python::Node& expression) const;
    /// The jit decorators of a statement.
    std::vector<const python::Node*> jitDecorators(const python::Node& statement) const;
    bool isDeviceHelper(const python::Node& statement) const;
    /// The last top-level function or class of that name, with its decorators; else an empty node.
    const python::Node& definitionOf(std::string_view name) const;
    /// The expression itself or, for a name that the module assigns, the value it gets last.
    const python::Node& valueOf(const python::Node& expression) const;

private:
    const python::Node& m_root;
    LineIndex m_lines;
    python::Aliases m_aliases;
    const Dialect* m_dialect = &pyptoDialect();
    std::map<std::string_view, const python::Node*> m_definitions;
    std::map<std::string_view, const python::Node*> m_values;
};

} // namespace kshelf
