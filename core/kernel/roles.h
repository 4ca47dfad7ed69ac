#pragma once

#include "core/kernel/definitions.h"

namespace kshelf {

/// Tells the driver's statements from the rest, by what they do before what they are called.
void assignRoles(const ModuleView& module, Outline& outline);

} // namespace kshelf
