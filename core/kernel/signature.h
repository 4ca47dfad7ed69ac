#pragma once

#include "core/kernel/definitions.h"

namespace kshelf {

/// Fills in the kernel's parameters and the names that its decorator's options inject.
void readSignature(const ModuleView& module, Definition& definition);

/// "fp32" for `pl.DT_FP32` or a constant with that value; else empty.
std::string dtypeOf(const ModuleView& module, const python::Node& expression);

} // namespace kshelf
