#pragma once

#include "core/kernel/kernel_file.h"

#include <set>

namespace kshelf {

struct Caution {
    int line = 0;
    std::string message;
};

/// What a kernel needs to stand alone.
struct Closure {
    std::set<std::size_t> statements;         ///< Indexes into the file's statements, the kernel's among them.
    std::set<std::string, std::less<>> paths; ///< Every dotted name that they read from the module.
    Strings unbound;                          ///< Names that a star import or the compiler must supply.
    std::vector<Caution> cautions;

    /// Whether the kept code reads `prefix` or something below it.
    bool reads(std::string_view prefix) const;
    /// Whether an import statement keeps this one of its names.
    bool needs(const python::ImportedName& name, const KernelFile& file) const;
};

/// Whether a use in the statement `reader` means the kernel itself.
bool refersToKernel(const python::Use& use, std::size_t reader, const Kernel& kernel);

/// A refusal names `path`, the line and the reason that the kernel cannot stand alone.
Result<Closure> closureOf(const KernelFile& file, const Kernel& kernel, std::string_view text, const std::string& path);

} // namespace kshelf
