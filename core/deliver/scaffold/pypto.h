// The parts of a PyPTO-Pro deliverable's host code.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/deliver/scaffold/dialects.h"

namespace kshelf::scaffold {

/// The numbers of the parameters that the wrapper's caller passes: all but outputs and the tiling object.
std::vector<std::size_t> inputsOf(const Anatomy& anatomy);

/// Does only what the boundary allows: check, allocate, launch once.
struct Wrapper {
    std::string body;
    Strings results; ///< By their names in the kernel.
    bool asksPlatform = false;
};

Wrapper pyptoWrapper(const Kernel& kernel, const Anatomy& anatomy, const std::string& op, Strings& gaps);

/// The tests and the main block. Every size in them meets the kernel's shape conditions.
std::string pyptoTests(const Anatomy& anatomy, const std::string& op, Strings& gaps);

} // namespace kshelf::scaffold
