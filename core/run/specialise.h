// The one variant of a kernel that a launch runs.
#pragma once

#include "core/base/result.h"
#include "core/ir/lower.h"
#include "core/run/dry_run.h"

namespace kshelf::run {

/// The kernel's IR with no setting left open. `overrides` give the tiling key and other values of constants. They may
/// also give the `datatype=` names, which otherwise follow the tensors, as `STATIC` extents and a final `...` do.
///
/// It fails as the vendor's `jit` would, naming the parameter and what was expected. The error has a line but no path.
/// Each scalar among the arguments is cast to its parameter's dtype.
Result<std::shared_ptr<const ir::Function>> specialise(const KernelFile& file, const Kernel& kernel,
                                                       ir::Overrides overrides, std::vector<Argument>& arguments);

/// Why a tensor of that shape cannot be passed for the parameter. Empty if it can.
std::string faultOfShape(const ir::Parameter& parameter, const std::vector<long long>& shape);
/// The name that `datatype=` binds to the parameter's dtype. Empty if there is none.
std::string datatypeNameOf(const ir::Function& function, const ir::Parameter& parameter);

} // namespace kshelf::run
