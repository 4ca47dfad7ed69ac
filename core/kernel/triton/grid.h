// The grid that a Triton kernel needs, as far as its code proves it.
#pragma once

#include "core/base/text.h"
#include "core/python/semantic/model.h"

namespace kshelf::triton {

struct Grid {
    /// For each axis up to the last that the kernel reads, the number of programs as a Python expression: the least
    /// number past which no program stores anything. Empty where the code does not show it.
    Strings counts;
    /// The first call that could not be followed, and so may read the program id along any axis. Empty if there is
    /// none; else `counts` says nothing.
    std::string unfollowedCall;
};

/// `hostValues` has the host's expression for each of the kernel's parameters, in their order.
Grid gridOf(const python::SemanticModel& model, const python::FunctionDef& kernel, const Strings& hostValues);

} // namespace kshelf::triton
