// Decides which items of an Ascend C program an export takes. One is left out only when it is known to be unneeded.
#pragma once

#include "core/deliver/ascendc/program.h"

#include <set>

namespace kshelf {

struct Needs {
    std::size_t entry = 0;
    std::set<std::size_t> items;
    std::set<std::string_view> names; ///< Every name that they read.
    Strings buildMacros;              ///< Tested by an `#if`, and defined nowhere.
    /// Names that neither the items nor the SDK declare, each at its first use.
    std::vector<const ascendc::Reference*> unresolved;
    /// Names of both a host function and, it seems, one of the SDK.
    std::vector<const ascendc::Reference*> takenAsSdk;
};

/// What the kernel needs to stand alone. `hostRoots` are host functions to take along, with what they need.
/// The result views the program.
Result<Needs> needsOf(const Program& program, const Kernel& kernel, const std::vector<std::size_t>& hostRoots = {});

} // namespace kshelf
