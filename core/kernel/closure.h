// Works out what a Python kernel needs in order to stand alone in one file.
#pragma once

#include "core/kernel/kernel_file.h"

#include <functional>
#include <map>

namespace kshelf {

struct Caution {
    int line = 0;
    std::string message;
};

struct Closure {
    struct Edit {
        Span span;
        std::string replacement;
    };

    struct Module {
        std::string path;
        std::vector<Edit> edits; ///< They narrow its imports and rename what must be renamed.
    };

    struct Piece {
        std::size_t module = 0;
        std::size_t statement = 0;
    };

    std::vector<Module> modules; ///< The kernel's own file, and then those that it takes something from.
    std::vector<Piece> pieces;   ///< In the order in which they must run.
    /// The statements of the kernel's own file that are taken, each with the names that its import loses.
    std::map<std::size_t, Strings> taken;
    std::string factory; ///< The function that must be called to get the kernel, if there is no other way.
    std::vector<Caution> cautions;
};

/// The file at a path, or null if there is none. It must outlive the closure.
using ModuleLoader = std::function<const Result<KernelFile>*(const std::string& path)>;

/// The kernel will be called `name`. A refusal gives the file, the line and the reason that it cannot stand alone.
Result<Closure> closureOf(const KernelFile& file, const std::string& path, const Kernel& kernel,
                          const std::string& name, const ModuleLoader& load);

} // namespace kshelf
