#pragma once

#include "core/kernel/anatomy/anatomy.h"

#include <QColor>

namespace kshelf::ui {

/// The colour that a memory space has in the diagram and in the memory map, in the current theme.
QColor colourOf(Space space);

} // namespace kshelf::ui
