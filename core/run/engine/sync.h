// Which channels a flag, a cross-core event or a barrier signals and waits on.
#pragma once

#include "core/run/engine/task.h"

namespace kshelf::run {

ir::Pipe pipeOf(Step& step, std::string_view parameter);

/// `hasArrived`: this is the second half of a `sync_all`.
void planSignals(Step& step, Task& task, bool hasArrived);

/// `round` counts from 0. A producer does not wait until it has been through every slot.
void planHandover(Core& core, const Handover& handover, std::size_t round, Task& task);

} // namespace kshelf::run
