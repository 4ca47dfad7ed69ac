// How to call a kernel of any dialect, in words.
#pragma once

#include "core/anatomy/describe.h"
#include "core/kernel/kernel_file.h"

namespace kshelf {

// `anatomy` is the kernel's, with or without overrides; null for a dialect that has none.

Direction directionOf(const Kernel& kernel, const Anatomy* anatomy, std::size_t parameter);

struct ParameterText {
    std::string name;
    std::string type;
    std::string direction; ///< Empty for a parameter that is no tensor.
};
std::vector<ParameterText> parametersOf(const Kernel& kernel, const Anatomy* anatomy);

/// Its dialect and launch form, and what else its declaration says.
std::vector<Trait> usageOf(const Kernel& kernel);

} // namespace kshelf
