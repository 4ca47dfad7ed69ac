// The kernel languages hosted in Python, and which of them a name belongs to.
#pragma once

#include "core/base/text.h"

#include <array>

namespace kshelf {

namespace python {
class SemanticModel;
struct Expr;
} // namespace python

/// Names are qualified.
struct Dialect {
    std::string name;
    std::string module; ///< Where its operations live.
    Strings jit;
    Strings helperDecorators;
    Strings ambientNames; ///< Known to its compiler without an import.
};

const Dialect& pyptoDialect();
const Dialect& pyascDialect();
const Dialect& tritonDialect();
std::array<const Dialect*, 3> pythonDialects();

/// The "a" of "a.b.c".
std::string_view packageOf(std::string_view qualifiedName);
/// Whether the name is `prefix` or lies below it.
bool isWithin(std::string_view qualifiedName, std::string_view prefix);
/// Whether the name belongs to one of the dialects' own packages.
bool isSdkPackage(std::string_view qualifiedName);

/// As `SemanticModel::qualifiedName`, but it sees through a module that passes on `triton` and `tl`, and of
/// several meanings it takes the SDK's. So it gives "triton.jit" after `from compat import triton`.
std::string sdkName(const python::SemanticModel& model, const python::Expr& expression);

/// "matmul" for `pl.matmul`, and "vf.add" for `vf.add`. Empty for a name from outside the dialect.
std::string operationName(const python::SemanticModel& model, const python::Expr& expression, const Dialect& dialect);

/// The `f` of the decorator `@f(...)`, `@f`, or a name that was assigned either.
const python::Expr& withoutOptions(const python::SemanticModel& model, const python::Expr& decorator);

/// Whose jit decorator the expression is, bare or called with options; else null.
const Dialect* jitDialectOf(const python::SemanticModel& model, const python::Expr& decorator);

} // namespace kshelf
