#include "ui/widgets/fit_badge.h"

#include "core/select/known_fits.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/say.h"

#include <QPainter>

namespace kshelf::ui {
namespace {

constexpr int fitWordLeft = 22;

} // namespace

Tone toneOf(Fit fit) {
    constexpr std::array tones{Tone::Accent, Tone::Warning, Tone::Bad, Tone::Neutral};
    return tones.at(static_cast<std::size_t>(fit));
}

QSize fitBadgeSize(Fit fit) {
    return {fitWordLeft + QFontMetrics(fontFor(Face::Small)).horizontalAdvance(qs(fitTitle(fit))) + 7, 20};
}

void paintFitBadge(QPainter& painter, QPoint topLeft, Fit fit) {
    constexpr std::array icons{"check", "warning", "close", "minus"};
    const QRect rect(topLeft, fitBadgeSize(fit));
    const QColor ink = theme().colour(toneOf(fit));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(ink, 1, fit == Fit::Unknown ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    paintIcon(painter, QRectF(rect.left() + 5, rect.top() + 3, 14, 14), icons.at(static_cast<std::size_t>(fit)), ink);
    painter.setFont(fontFor(Face::Small));
    painter.drawText(rect.adjusted(fitWordLeft, 0, 0, 0), Qt::AlignVCenter, qs(fitTitle(fit)));
    painter.restore();
}

FitBadge::FitBadge(Fit fit) : m_fit(fit) {
    setFit(fit);
}

void FitBadge::setFit(Fit fit) {
    m_fit = fit;
    setAccessibleName(qs(fitTitle(fit)));
    setFixedSize(fitBadgeSize(fit));
    update();
}

void FitBadge::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintFitBadge(painter, {}, m_fit);
}

} // namespace kshelf::ui
