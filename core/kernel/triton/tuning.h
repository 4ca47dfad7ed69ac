// The arguments that a Triton kernel's `autotune` and `heuristics` supply, which a launch must leave out.
#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf::triton {

struct Tuning {
    Strings rows;     ///< Of the autotune table: "BLOCK=128, num_warps=4".
    Strings supplied; ///< At every launch.
    Strings unclear;  ///< The decorators that may supply others too: "@libtuner".
};

Tuning tuningOf(const python::SemanticModel& model, const Kernel& kernel);

} // namespace kshelf::triton
