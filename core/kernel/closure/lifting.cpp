#include "core/kernel/closure/lifting.h"

#include "core/python/syntax/ast.h"

namespace kshelf::closure {

Lifting::Lifting(const KernelFile& file, std::optional<std::size_t> lifted) : m_file(file) {
    while (lifted) {
        const Statement& inner = file.statements[*lifted];
        lifted = inner.parent;
        if (lifted)
            m_blockTaken[*lifted] = inner.block;
    }
}

std::optional<std::size_t> Lifting::statementFor(std::size_t offset) const {
    std::size_t index = m_file.statementAt(offset);
    std::optional<std::size_t> outer = m_file.statements[index].parent;
    while (outer && !encloses(*outer)) {
        index = *outer;
        outer = m_file.statements[index].parent;
    }
    if (!outer)
        return index;
    const Statement& statement = m_file.statements[index];
    const auto* attempt = m_file.statements[*outer].node->as<python::Try>();
    const std::size_t taken = m_blockTaken.at(*outer);
    const bool leadsToElse = attempt != nullptr && statement.block == 0 && taken == attempt->handlers.size() + 1;
    if (statement.block != taken && !leadsToElse)
        return std::nullopt;
    for (; outer && statement.role != Role::Import; outer = m_file.statements[*outer].parent) {
        if (m_file.statements[*outer].opensScope)
            return std::nullopt;
    }
    return index;
}

const Statement* driverIn(const KernelFile& file, std::size_t statement) {
    const Statement& whole = file.statements[statement];
    if (whole.role != Role::Block)
        return isDriver(whole.role) ? &whole : nullptr;
    for (std::size_t index = statement;
         index < file.statements.size() && whole.span.holds(file.statements[index].span.begin); ++index) {
        if (isDriver(file.statements[index].role))
            return &file.statements[index];
    }
    return nullptr;
}

bool isInMainBlock(const KernelFile& file, std::size_t offset) {
    for (std::optional<std::size_t> index = file.statementAt(offset); index; index = file.statements[*index].parent) {
        const Statement& statement = file.statements[*index];
        if (statement.role == Role::MainBlock) {
            const python::Body orElse = statement.node->as<python::If>()->orElse;
            return orElse.empty() || offset < orElse.front()->span.begin;
        }
    }
    return false;
}

} // namespace kshelf::closure
