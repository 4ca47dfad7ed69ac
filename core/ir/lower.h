// From a PyPTO-Pro kernel's source to its IR.
#pragma once

#include "core/ir/ir.h"

#include <map>

namespace kshelf {
struct Kernel;
struct KernelFile;
} // namespace kshelf

namespace kshelf::ir {

/// Other values for settings, by name: "128", "0x80", "fp16". A tensor has `x.shape[0]` for a `STATIC` axis, and
/// `x.ndim` for a final `...`.
using Overrides = std::map<std::string, std::string, std::less<>>;

/// The IR of each of the file's `definitions`, in their order. Null for one that is no PyPTO-Pro kernel.
std::vector<std::shared_ptr<const Function>> lowerKernels(const KernelFile& file, const Overrides& overrides = {});
/// Of one of them.
std::shared_ptr<const Function> lowerKernel(const KernelFile& file, const Kernel& kernel, const Overrides& overrides);

/// Why the text is no value for that setting. Empty if it is one.
std::string faultOfOverride(const Setting& setting, std::string_view text);

} // namespace kshelf::ir
