#include "ui/inspect/memory/space_bar.h"

#include "ui/inspect/space_colour.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QPainter>
#include <QToolTip>
#include <QtEvents>

namespace kshelf::ui {
namespace {

constexpr qreal laneHeight = 24;
constexpr qreal overviewHeight = 10;
constexpr qreal zoomGap = 14;
constexpr qreal axisHeight = 18;
constexpr std::size_t mostLanes = 8;

} // namespace

SpaceBar::SpaceBar(const ir::Function& function, SpaceMap map) : m_map(std::move(map)) {
    for (const Region& region : m_map.regions) {
        m_rows.push_back(rowOf(function, m_map, region));
        m_lanes = std::clamp(region.lane + 1, m_lanes, mostLanes);
    }
    setObjectName(QString("bar:") + ir::spaceName(m_map.space));
    setAccessibleName(qs(std::string(ir::spaceName(m_map.space)) + ": " + describeUse(m_map)));
    setFixedHeight(qRound(detailStrip().rect.bottom() + axisHeight));
    setCursor(Qt::PointingHandCursor);
}

qreal SpaceBar::Strip::xOf(long long address) const {
    return rect.left() + rect.width() * static_cast<qreal>(std::clamp(address, 0LL, bytes)) / static_cast<qreal>(bytes);
}

bool SpaceBar::isEnlarged() const {
    return m_map.end > 0 && m_map.capacity.value_or(0) / 2 > m_map.end;
}

SpaceBar::Strip SpaceBar::wholeStrip() const {
    const qreal height = isEnlarged() ? overviewHeight : laneHeight * static_cast<qreal>(m_lanes);
    return {{0.5, 0.5, width() - 1.0, height}, std::max({m_map.capacity.value_or(0), m_map.end, 1LL})};
}

SpaceBar::Strip SpaceBar::detailStrip() const {
    return isEnlarged()
               ? Strip{{0.5, overviewHeight + zoomGap + 0.5, width() - 1.0, laneHeight * static_cast<qreal>(m_lanes)},
                       m_map.end}
               : wholeStrip();
}

QRectF SpaceBar::rectOf(const Region& region, const Strip& strip) const {
    const qreal height = strip.rect.height() / static_cast<qreal>(m_lanes);
    const qreal width = std::max(2.0, strip.xOf(region.end()) - strip.xOf(region.address));
    return {std::min(strip.xOf(region.address), strip.rect.right() - width),
            strip.rect.top() + height * static_cast<qreal>(std::min(region.lane, m_lanes - 1)), width, height};
}

void SpaceBar::paintStrip(QPainter& painter, const Strip& strip) const {
    using Kind = MemoryRow::Kind;
    const auto between = [&](long long from, long long to) {
        return QRectF(QPointF(strip.xOf(from), strip.rect.top()), QPointF(strip.xOf(to), strip.rect.bottom()));
    };
    painter.setPen(theme().border);
    painter.setBrush(theme().window);
    painter.drawRect(strip.rect);
    for (const ByteRange& gap : m_map.gaps)
        painter.fillRect(between(gap.address, gap.end()), QBrush(theme().strongBorder, Qt::BDiagPattern));
    painter.setFont(fontFor(Face::SmallCode));
    for (std::size_t at = 0; at < m_rows.size(); ++at) {
        const MemoryRow& row = m_rows[at];
        const QRectF rect = rectOf(m_map.regions[at], strip);
        const QColor ink = row.kind == Kind::Faulty    ? theme().colour(Tone::Bad)
                           : row.kind == Kind::Overlap ? theme().colour(Tone::Warning)
                                                       : colourOf(m_map.space);
        painter.setPen(QPen(ink, 1, row.kind == Kind::Shared && rect.width() > 12 ? Qt::DashLine : Qt::SolidLine));
        painter.setBrush(theme().blend(ink, row.kind == Kind::Shared          ? 0.08
                                            : m_map.regions[at].tile % 2 == 0 ? 0.18
                                                                              : 0.3));
        painter.drawRect(rect);
        painter.setPen(theme().text);
        if (rect.width() > 34 && rect.height() >= laneHeight)
            painter.drawText(rect, Qt::AlignCenter,
                             painter.fontMetrics().elidedText(qs(row.name), Qt::ElideMiddle, qRound(rect.width()) - 6));
    }
    if (!m_map.overflows())
        return;
    const QRectF beyond = between(m_map.capacity.value_or(0), m_map.end);
    painter.fillRect(beyond, QBrush(theme().tint(Tone::Bad, 0.45), Qt::FDiagPattern));
    painter.setPen(QPen(theme().colour(Tone::Bad), 2));
    painter.drawLine(beyond.topLeft(), beyond.bottomLeft() + QPointF(0, 5));
}

void SpaceBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Strip detail = detailStrip();
    if (const Strip whole = wholeStrip(); isEnlarged()) {
        paintStrip(painter, whole);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().blend(colourOf(m_map.space), 0.08));
        painter.drawPolygon(QPolygonF({whole.rect.bottomLeft(),
                                       {whole.xOf(m_map.end), whole.rect.bottom()},
                                       detail.rect.topRight(),
                                       detail.rect.topLeft()}));
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
    paintStrip(painter, detail);
    const QRectF axis(0, detail.rect.bottom() + 2, width(), axisHeight - 2);
    painter.setPen(theme().faint);
    painter.drawText(axis, Qt::AlignLeft | Qt::AlignVCenter, "0");
    painter.drawText(axis, Qt::AlignRight | Qt::AlignVCenter, qs(hexAddress(detail.bytes)));
    if (!m_map.overflows())
        return;
    const QString label = say("capacity {}", hexAddress(m_map.capacity.value_or(0)));
    const qreal labelWidth = painter.fontMetrics().horizontalAdvance(label);
    painter.setPen(theme().colour(Tone::Bad));
    painter.drawText(axis.adjusted(std::max(16.0, std::min(detail.xOf(m_map.capacity.value_or(0)) - labelWidth / 2,
                                                           width() - labelWidth - 80)),
                                   0, 0, 0),
                     Qt::AlignVCenter, label);
}

const MemoryRow* SpaceBar::rowAt(QPointF point) const {
    for (std::size_t at = m_rows.size(); at-- > 0;) {
        if (rectOf(m_map.regions[at], detailStrip()).adjusted(-1, 0, 1, 0).contains(point))
            return &m_rows[at];
    }
    return nullptr;
}

bool SpaceBar::event(QEvent* event) {
    if (event->type() == QEvent::MouseButtonRelease) {
        if (const MemoryRow* row = rowAt(static_cast<QMouseEvent*>(event)->position()))
            emit lineRequested(row->line);
    }
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QStringList lines;
    if (const MemoryRow* row = rowAt(help->pos())) {
        for (std::size_t at = 0; at < row->cells().size(); ++at)
            lines << (row->cells()[at].empty() ? QString() : qs(memoryColumns()[at] + ": " + row->cells()[at]));
    }
    lines.removeAll(QString());
    QToolTip::showText(help->globalPos(), plainToolTip(lines.join('\n')), this);
    return true;
}

} // namespace kshelf::ui
