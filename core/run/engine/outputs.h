#pragma once

#include "core/run/dry_run.h"

namespace kshelf::run {

class Device;

/// Lists what was written of each output. After a whole run, it reports elements that are unwritten or undefined.
void examineOutputs(Device& device, Report& report);

} // namespace kshelf::run
