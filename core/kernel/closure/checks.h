// The reasons to refuse an export that show only once its statements are known.
#pragma once

#include "core/kernel/closure/needs.h"

namespace kshelf::closure {

/// Gives the first syntax error that may matter to the statements kept so far.
Result<void> checkSyntax(Needs& needs);

/// Device code cannot call torch, so a function that does belongs to the driver.
Result<void> checkHostCalls(Needs& needs);

/// A copy runs unconditionally, so it cannot stand for a guarded import of a module that may fail to load.
Result<void> checkGuardedImports(Needs& needs);

} // namespace kshelf::closure
