// Reads Python kernels' parameters, and the names that the options of `pl.jit` inject.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

void readSignatures(KernelFile& file);

/// "fp32" for `pl.DT_FP32` or a constant with that value; else empty.
std::string dtypeOf(const python::SemanticModel& model, const python::Expr& expression);

/// What an annotation stands for, through constants and quotes.
const python::Expr& typeOf(const python::SemanticModel& model, const python::Expr& annotation);

/// The source of an expression on one line. Empty for null.
std::string sourceOf(const python::SemanticModel& model, const python::Expr* expression);

} // namespace kshelf
