#pragma once

#include "core/kernel/kernel_file.h"

#include <map>

namespace kshelf {

/// The operations and dtypes that each statement of a module uses.
class Workings final {
public:
    explicit Workings(const KernelFile& file);

    /// Fills in `operations` and `dataDtypes`, following the kernel's helpers.
    void describe(Kernel& kernel) const;

private:
    struct Used {
        Strings operations;
        Strings dtypes;
    };

    const KernelFile& m_outline;
    std::vector<Used> m_used;
    std::multimap<std::string_view, std::size_t> m_binders;
};

} // namespace kshelf
