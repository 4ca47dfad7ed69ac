#pragma once

#include "core/base/result.h"
#include "core/kernel/anatomy/anatomy.h"
#include "core/kernel/anatomy/trial.h"

#include <memory>

namespace kshelf {

struct Kernel;
struct KernelFile;

/// Reads the anatomy of a module's PyPTO-Pro kernels.
void addAnatomies(KernelFile& file, std::string_view text, const std::string& path);

/// Why a trial's value cannot be used for that knob; empty if it can.
std::string faultOfSetting(const Knob& knob, std::string_view value);

/// The kernel's anatomy with other values for its knobs. It parses `text`, the kernel's file, again.
Result<std::shared_ptr<const Anatomy>> anatomyWith(const Trial& trial, const Kernel& kernel, std::string_view text,
                                                   const std::string& path);

} // namespace kshelf
