#include "ui/inspect/run/run_legend.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace kshelf::ui {
namespace {

constexpr int legendLine = 20;
constexpr int swatchRoom = 22;

} // namespace

void paintCore(QPainter& painter, const QRectF& rect, std::size_t core) {
    // Neighbours differ in lightness too. Red and amber are kept for what is amiss.
    constexpr std::array<QRgb, 8> hues{0x4f6bed, 0x14a3a8, 0x9b59d0, 0x3aa655, 0x2b8fe0, 0x7d8aa3, 0x6a4fe0, 0x86b02c};
    painter.fillRect(rect, theme().blend(hues.at(core % hues.size()), core % 2 == 0 ? 0.52 : 0.3));
}

void paintFlaw(QPainter& painter, const QRectF& rect, run::Flaw flaw) {
    const Tone tone = flaw == run::Flaw::Undefined ? Tone::Warning : Tone::Bad;
    const QColor ink = theme().colour(tone);
    if (flaw == run::Flaw::Wrong) {
        painter.fillRect(rect, ink);
        painter.fillRect(rect, QBrush(theme().tint(tone, 0.45), Qt::DiagCrossPattern));
        return;
    }
    painter.fillRect(rect, theme().tint(tone, flaw == run::Flaw::Undefined ? 0.25 : 0.06));
    painter.fillRect(rect, QBrush(ink, flaw == run::Flaw::Undefined ? Qt::Dense6Pattern : Qt::BDiagPattern));
    painter.setPen(ink);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5));
}

void paintOperation(QPainter& painter, const QRectF& rect) {
    painter.fillRect(rect, theme().tint(Tone::Accent, 0.42));
}

void paintWait(QPainter& painter, const QRectF& rect) {
    painter.fillRect(QRectF(rect.left(), std::floor(rect.center().y()) - 1, rect.width(), 2),
                     theme().tint(Tone::Warning, 0.7));
}

void paintRaceEnd(QPainter& painter, const QRectF& rect) {
    const QPointF centre = rect.center();
    const double reach = rect.height() / 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().surface);
    painter.setBrush(theme().colour(Tone::Bad));
    painter.drawPolygon(QPolygonF{centre - QPointF(reach, 0), centre - QPointF(0, reach), centre + QPointF(reach, 0),
                                  centre + QPointF(0, reach)});
    painter.restore();
}

Legend::Legend(std::vector<Entry> entries) : m_entries(std::move(entries)) {
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    QStringList names;
    for (const Entry& entry : m_entries)
        names << entry.name;
    setAccessibleName(names.join(", "));
}

std::vector<QRect> Legend::placesIn(int width) const {
    constexpr int gap = 12;
    const QFontMetrics metrics(fontFor(Face::Small));
    std::vector<QRect> places;
    QPoint next;
    for (const Entry& entry : m_entries) {
        const int own = metrics.horizontalAdvance(entry.name) + (entry.paint ? swatchRoom : 0) + 1;
        if (next.x() > 0 && next.x() + own > width)
            next = {0, next.y() + legendLine};
        places.emplace_back(next, QSize(own, legendLine));
        next.rx() += own + gap;
    }
    return places;
}

int Legend::heightForWidth(int width) const {
    return m_entries.empty() ? 0 : placesIn(width).back().top() + legendLine;
}

QSize Legend::sizeHint() const {
    return {200, legendLine};
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setFont(fontFor(Face::Small));
    const std::vector<QRect> places = placesIn(width());
    for (std::size_t at = 0; at < places.size(); ++at) {
        const Entry& entry = m_entries[at];
        if (entry.paint)
            entry.paint(painter, QRectF(places[at].left(), places[at].top() + 4, swatchRoom - 6, 12));
        painter.setPen(theme().muted);
        painter.drawText(places[at].adjusted(entry.paint ? swatchRoom : 0, 0, 0, 0), Qt::AlignVCenter, entry.name);
    }
}

} // namespace kshelf::ui
