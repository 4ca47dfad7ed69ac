#pragma once

#include "core/kernel/kernel_file.h"

#include <set>

namespace kshelf {

/// The statements that could go with one kernel: the module's, and those beside a nested kernel that lift with it.
class Surroundings final {
public:
    using Indexes = std::vector<std::size_t>;

    Surroundings(const KernelFile& file, const Kernel& kernel);

    const Statement& at(std::size_t index) const { return m_file.statements[index]; }
    const Indexes& visible() const { return m_visible; }
    const Indexes& bindersOf(std::string_view name) const;
    /// The statement that binds the name last, or null.
    const Statement* definitionOf(std::string_view name) const;
    bool isImported(std::string_view name) const;
    /// Whether it names the dialect's own module, or one that its compiler supplies.
    bool isDialect(std::string_view name) const;
    /// False for the driver, and for a block that would bring another kernel along.
    bool mayKeep(std::size_t index) const;
    /// The function around a statement whose local `name` is, if that local cannot be lifted; else null.
    const Statement* ownerOfLocal(std::size_t index, std::string_view name) const;
    /// The module's functions that run while the statement itself does.
    std::set<std::size_t> functionsRunBy(std::size_t index) const;

private:
    bool isVisible(std::size_t index) const;

    const KernelFile& m_file;
    std::map<std::size_t, std::size_t> m_branchTaken; ///< For each statement around the kernel.
    Indexes m_visible;
    std::map<std::string_view, Indexes> m_binders;
};

} // namespace kshelf
