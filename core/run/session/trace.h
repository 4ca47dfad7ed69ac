// A run's trace in Chrome's format, which Perfetto and chrome://tracing show.
#pragma once

#include "core/run/dry_run.h"

namespace kshelf::run {

/// A core is a process, and a pipe is a thread. What a viewer calls a microsecond is one step of the model.
std::string formatTrace(const ir::Function& function, const Report& report);

} // namespace kshelf::run
