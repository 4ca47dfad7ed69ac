#pragma once

#include "core/select/fit.h"
#include "ui/widgets/theme.h"

#include <QWidget>

namespace kshelf::ui {

Tone toneOf(Fit fit);
QSize fitBadgeSize(Fit fit);
/// An outlined tag with square corners, so that it is never taken for a state's round, filled badge.
void paintFitBadge(QPainter& painter, QPoint topLeft, Fit fit);

class FitBadge final : public QWidget {
public:
    explicit FitBadge(Fit fit = Fit::Unknown);

    void setFit(Fit fit);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Fit m_fit;
};

} // namespace kshelf::ui
