#pragma once

#include "core/anatomy/memory_map.h"
#include "ui/inspect/kernel_remarks.h"

namespace kshelf::ui {

/// One on-chip space, as a bar and a table.
void addSpace(Sheet& sheet, const ir::Function& function, const SpaceMap& map, const LineOpener& open);

} // namespace kshelf::ui
