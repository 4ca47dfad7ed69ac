// `pl.gemm` and `pl.gemm_mx`, which the compiler replaces with valid shapes, moves into L0 and matrix products.
#pragma once

#include "core/ir/device/device_domain.h"

namespace kshelf::ir {

/// Emits those operations. False, and emits nothing, if the call's tiles or options do not fold or do not go together.
bool expandGemm(Evaluator& evaluator, DeviceDomain& domain, const Function& kernel, std::string_view name,
                const Arguments& arguments);

} // namespace kshelf::ir
