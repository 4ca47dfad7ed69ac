#include "core/kernel/surroundings.h"

#include <algorithm>

namespace kshelf {

Surroundings::Surroundings(const KernelFile& file, const Kernel& kernel) : m_file(file) {
    std::size_t inner = kernel.statement;
    while (const auto outer = at(inner).parent) {
        m_branchTaken[*outer] = at(inner).branch;
        inner = *outer;
    }
    for (std::size_t index = 0; index < file.statements.size(); ++index) {
        if (!isVisible(index))
            continue;
        m_visible.push_back(index);
        for (const std::string& name : at(index).names.binds)
            m_binders[name].push_back(index);
    }
}

bool Surroundings::isVisible(std::size_t index) const {
    const Statement& statement = at(index);
    if (m_branchTaken.contains(index))
        return false;
    if (!statement.parent)
        return true;
    const auto taken = m_branchTaken.find(*statement.parent);
    if (taken == m_branchTaken.end() || taken->second != statement.branch)
        return false;
    // Out of a function or a class, only imports can be lifted.
    for (auto outer = statement.parent; outer; outer = at(*outer).parent) {
        if (at(*outer).opensScope)
            return statement.role == Role::Import;
    }
    return true;
}

const Surroundings::Indexes& Surroundings::bindersOf(std::string_view name) const {
    static const Indexes none;
    const auto found = m_binders.find(name);
    return found != m_binders.end() ? found->second : none;
}

const Statement* Surroundings::definitionOf(std::string_view name) const {
    const Indexes& binders = bindersOf(name);
    return binders.empty() ? nullptr : &at(binders.back());
}

bool Surroundings::isDialect(std::string_view name) const {
    return contains(m_file.ambientNames, name) || std::ranges::any_of(bindersOf(name), [&](std::size_t index) {
               return std::ranges::any_of(at(index).import.names, [&](const python::ImportedName& imported) {
                   return imported.bound == name && imported.loads.starts_with(m_file.dialectModule);
               });
           });
}

bool Surroundings::isImported(std::string_view name) const {
    const auto bindsName = [&](const python::Import& import) {
        return std::ranges::any_of(import.names,
                                   [&](const python::ImportedName& imported) { return imported.bound == name; });
    };
    return std::ranges::any_of(bindersOf(name), [&](std::size_t index) {
        return bindsName(at(index).import) || std::ranges::any_of(at(index).innerImports, bindsName);
    });
}

bool Surroundings::mayKeep(std::size_t index) const {
    return !isDriver(at(index).role) && !(at(index).holdsKernel && at(index).role == Role::Block);
}

const Statement* Surroundings::ownerOfLocal(std::size_t index, std::string_view name) const {
    if (std::ranges::any_of(bindersOf(name),
                            [&](std::size_t binder) { return at(binder).parent && at(binder).role == Role::Import; }))
        return nullptr;
    for (auto outer = at(index).parent; outer; outer = at(*outer).parent) {
        if (contains(at(*outer).locals, name))
            return &at(*outer);
    }
    return nullptr;
}

std::set<std::size_t> Surroundings::functionsRunBy(std::size_t index) const {
    std::set<std::size_t> functions;
    for (Indexes pending{index}; !pending.empty();) {
        const std::size_t caller = pending.back();
        pending.pop_back();
        for (const python::Use& use : at(caller).names.reads) {
            const Indexes& binders = bindersOf(use.path);
            const bool runs = use.called && (caller != index || !use.deferred);
            if (runs && !binders.empty() && at(binders.back()).role == Role::Function &&
                functions.insert(binders.back()).second)
                pending.push_back(binders.back());
        }
    }
    return functions;
}

} // namespace kshelf
