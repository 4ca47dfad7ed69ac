#include "core/kernel/anatomy/scope.h"

namespace kshelf::folding {

const Value* Scope::own(std::string_view name) const {
    const auto found = m_values.find(name);
    return found != m_values.end() ? &found->second : nullptr;
}

Scope* Scope::ownerOf(std::string_view name) {
    Scope* scope = this;
    while (scope != nullptr && scope->own(name) == nullptr)
        scope = scope->m_parent;
    return scope;
}

void Scope::set(std::string_view name, Value value) {
    if (!m_branches.empty() && !m_branches.back().contains(name)) {
        const Value* before = own(name);
        m_branches.back().emplace(name, before != nullptr ? std::optional(*before) : std::nullopt);
    }
    m_values.insert_or_assign(name, std::move(value));
}

Scope::Changes Scope::endBranch() {
    Changes changes;
    for (auto& [name, before] : m_branches.back()) {
        changes.emplace(name, std::move(m_values.at(name)));
        if (before)
            m_values.at(name) = std::move(*before);
        else
            m_values.erase(name);
    }
    m_branches.pop_back();
    return changes;
}

void Scope::merge(const Changes& first, const Changes& second) {
    // A name that only one way binds can only be used after that way.
    const auto settle = [this](std::string_view name, const Value& value, const Value* other) {
        set(name, other != nullptr ? either(value, *other) : value);
    };
    for (const auto& [name, value] : first)
        settle(name, value, second.contains(name) ? &second.at(name) : own(name));
    for (const auto& [name, value] : second) {
        if (!first.contains(name))
            settle(name, value, own(name));
    }
}

} // namespace kshelf::folding
