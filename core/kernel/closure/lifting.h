// Which statements can go with a kernel that is lifted out of the functions and blocks around it.
#pragma once

#include "core/kernel/kernel_file.h"

#include <map>

namespace kshelf::closure {

class Lifting final {
public:
    /// Without a statement to lift, only the top level can be taken.
    Lifting(const KernelFile& file, std::optional<std::size_t> lifted);

    /// The statement that must be taken in order to take the code at `offset`. Nothing if that is in another branch,
    /// or in a function, of what is lifted from. Imports can be lifted out of a function.
    std::optional<std::size_t> statementFor(std::size_t offset) const;
    /// Whether the lifted statement is inside this one.
    bool encloses(std::size_t statement) const { return m_blockTaken.contains(statement); }

private:
    const KernelFile& m_file;
    std::map<std::size_t, std::size_t> m_blockTaken; ///< For each statement around the lifted one.
};

/// The first statement at or inside this one that belongs to the driver, or null.
const Statement* driverIn(const KernelFile& file, std::size_t statement);

/// Whether the code at `offset` runs only when the file is run as a program.
bool isInMainBlock(const KernelFile& file, std::size_t offset);

} // namespace kshelf::closure
