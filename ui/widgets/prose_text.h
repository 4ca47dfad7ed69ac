// Shows text that marks its code with backticks and its stress with `**`, without those marks.
#pragma once

#include "core/base/prose.h"
#include "ui/widgets/theme.h"

#include <QTextCharFormat>

namespace kshelf::ui {

/// What sets a run apart from the text around it, which has that face.
QTextCharFormat formatOf(const ProseRun& run, Face face);
/// For what cannot set code apart, such as a label or a painted cell.
QString withoutMarks(const QString& text);
/// As `plainToolTip`, which is for names and paths, but with code and stress set apart.
QString proseToolTip(const QString& text);

} // namespace kshelf::ui
