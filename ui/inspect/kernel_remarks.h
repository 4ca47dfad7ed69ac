#pragma once

#include "core/anatomy/anatomy.h"
#include "core/base/finding.h"

#include <functional>

class QLayout;

namespace kshelf::ui {

class Sheet;

// What the Evidence tab, the Memory tab and the export preview all say about one kernel.

/// Shows a source line. If it is empty, line numbers are left out.
using LineOpener = std::function<void(int line)>;

/// `content` with its line number beside it.
QLayout* remarkAt(int line, QLayout* content, const LineOpener& open);
void addFindings(Sheet& sheet, const Findings& findings, const LineOpener& open);
void addShapeConditions(Sheet& sheet, const Anatomy* anatomy, const LineOpener& open);

} // namespace kshelf::ui
