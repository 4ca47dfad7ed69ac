#pragma once

#include "ui/widgets/theme.h"

#include <QIcon>

class QPainter;

namespace kshelf::ui {

/// Draws `resources/icons/<name>.svg` in one colour.
void paintIcon(QPainter& painter, const QRectF& rect, const QString& name, const QColor& colour);

/// An icon that is sharp at any scale and follows the theme.
QIcon icon(const QString& name, Tone tone = Tone::Neutral);
/// For a button filled with the accent colour.
QIcon iconOnAccent(const QString& name);

} // namespace kshelf::ui
