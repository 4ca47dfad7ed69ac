#pragma once

#include "core/kernel/anatomy/describe.h"
#include "core/kernel/kernel_file.h"

namespace kshelf {

// How to call a kernel of any dialect, in words.

Direction directionOf(const Kernel& kernel, std::size_t parameter);

struct ParameterText {
    std::string name;
    std::string type;
    std::string direction; ///< Empty for a parameter that is no tensor.
};
/// `anatomy` is the kernel's own or a trial's; null for a dialect that has none.
std::vector<ParameterText> parametersOf(const Kernel& kernel, const Anatomy* anatomy);

/// Its dialect and launch form, and what else its declaration says.
std::vector<Trait> usageOf(const Kernel& kernel);

} // namespace kshelf
