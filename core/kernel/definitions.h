#pragma once

#include "core/kernel/dialect.h"
#include "core/kernel/kernel_file.h"

namespace kshelf {

struct Definition {
    Kernel kernel;
    const python::Node* function = nullptr; ///< The `def` that gives its signature.
    const python::Node* jit = nullptr;      ///< The decorator with its options; null for a helper without one.
    const python::Node* decorated = &python::emptyNode(); ///< That `def` with its decorators.
};

/// A module's statements and kernels, still tied to the syntax tree.
struct Outline {
    std::vector<Statement> statements;
    std::vector<const python::Node*> nodes; ///< One per statement.
    std::vector<Definition> definitions;
    Strings factories;
};

/// Finds kernels at the top level, nested in blocks and functions, and made by factories.
Outline outlineOf(const ModuleView& module);

} // namespace kshelf
