#pragma once

#include "core/kernel/closure.h"
#include "core/kernel/surroundings.h"

// Statements that bind nothing a kernel reads, yet change it: `TABLE[k] = v`, `SIZES.append(n)`, `configure()`.
namespace kshelf {

/// Whether the change is to something that the closure reads.
bool affects(const python::Change& change, const Closure& closure, const Surroundings& around);

/// Whether running the statement makes such a change, itself or through the functions it calls.
bool affectsWhenRun(std::size_t index, const Closure& closure, const Surroundings& around);

/// Whether some statement that may be kept calls a function that assigns the global `name`.
bool isSetByCall(std::string_view name, const Surroundings& around);

} // namespace kshelf
