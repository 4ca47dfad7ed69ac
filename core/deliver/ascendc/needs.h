#pragma once

#include "core/deliver/ascendc/program.h"
#include "core/kernel/closure.h"

namespace kshelf {

/// The pieces of a program that an export takes.
struct Needs {
    std::set<std::size_t> pieces;
    std::set<std::string> names; ///< Every name that they read.
    Strings buildMacros;         ///< Tested by an `#if`, and defined nowhere.
    std::vector<Caution> cautions;
};

/// What the kernel needs to stand alone. `hostRoots` are host functions to take along, with what they need.
Result<Needs> needsOf(const Program& program, const Kernel& kernel, const std::vector<std::size_t>& hostRoots = {});

} // namespace kshelf
