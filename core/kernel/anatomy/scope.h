#pragma once

#include "core/kernel/anatomy/value.h"

#include <map>
#include <unordered_map>

namespace kshelf::folding {

/// The variables of a module or of one call. Names view the source text.
class Scope final {
public:
    explicit Scope(Scope* parent) : m_parent(parent) {}

    Scope* parent() const { return m_parent; }
    /// Null if this scope itself does not bind the name.
    const Value* own(std::string_view name) const;
    /// The nearest scope that binds it, or null.
    Scope* ownerOf(std::string_view name);
    void set(std::string_view name, Value value);

    using Changes = std::map<std::string_view, Value>;
    /// Starts a branch that may or may not run. Branches nest.
    void beginBranch() { m_branches.emplace_back(); }
    /// Undoes the innermost branch, and gives the values that it left.
    Changes endBranch();
    void abandonBranches() { m_branches.clear(); }
    /// After one of two branches, whichever it was.
    void merge(const Changes& first, const Changes& second);

private:
    Scope* m_parent;
    std::unordered_map<std::string_view, Value> m_values;
    /// For each open branch, what its variables held before it.
    std::vector<std::map<std::string_view, std::optional<Value>>> m_branches;
};

} // namespace kshelf::folding
