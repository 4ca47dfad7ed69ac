#pragma once

#include "core/ir/device.h"

#include <QColor>

namespace kshelf::ui {

/// The colour that a memory space has in the diagram and in the memory map, in the current theme.
QColor colourOf(ir::Space space);

} // namespace kshelf::ui
