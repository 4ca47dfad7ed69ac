// The names of the DSL that a kernel's arguments hold, and the known name nearest to a misspelt one.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::checks {

/// Those in the value itself, and in the lists and choices that it is made of.
ir::Values dslNamesIn(ir::Value value);

/// Empty if none is near. Case does not count, and a name in another namespace is near if its last word is the same.
std::string_view nearestTo(std::string_view name, const std::vector<std::string_view>& candidates);

/// "add" of "vf.add".
std::string_view lastWordOf(std::string_view name);

} // namespace kshelf::checks
