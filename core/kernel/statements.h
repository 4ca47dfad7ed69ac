// Lists a Python file's statements, with the names that each binds and reads.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

namespace python {
struct Symbol;
}

/// Fills in `file.statements`, but for their roles, from `file.model`.
void listStatements(KernelFile& file);

/// Whether the statement reads a qualified name at or below one of these.
bool mentions(const KernelFile& file, const Statement& statement, std::initializer_list<std::string_view> prefixes);

/// Whether it calls torch, in the part of it that `within` covers.
bool callsTorch(const KernelFile& file, const Statement& statement, Span within);

/// The variable that holds a Python kernel.
const python::Symbol& symbolOf(const KernelFile& file, const Kernel& kernel);

/// From a function's first statement to its last.
Span bodyOf(const python::FunctionDef& function);

/// The strings in it that stand as statements.
std::vector<Span> docstringsIn(const Statement& statement);

} // namespace kshelf
