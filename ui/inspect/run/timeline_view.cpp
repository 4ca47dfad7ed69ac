#include "ui/inspect/run/timeline_view.h"

#include "ui/inspect/run/run_legend.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace kshelf::ui {
namespace {

constexpr int trackHeight = 20;
constexpr int rulerHeight = 22;
constexpr int pipeRoom = 42;
constexpr int mostTracksInView = 13;
constexpr double widestStep = 110;
/// Narrower steps are not drawn one by one.
constexpr double narrowestStep = 1;

/// 1, 2 or 5 times a power of ten.
long long roundStride(double least) {
    for (long long power = 1;; power *= 10) {
        for (const long long stride : {power, 2 * power, 5 * power}) {
            if (static_cast<double>(stride) >= least)
                return stride;
        }
    }
}

} // namespace

TimelineView::TimelineView(RunResultPtr result) : m_result(std::move(result)) {
    setObjectName("runTimeline");
    setAccessibleName(say("Timeline"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    const QFontMetrics metrics(fontFor(Face::Small));
    for (const std::string& core : m_result->session.report.cores)
        m_gutter = std::max(m_gutter, metrics.horizontalAdvance(qs(core)) + 14 + pipeRoom);
    const int tracks = std::min(static_cast<int>(timeline().tracks.size()), mostTracksInView);
    setFixedHeight(rulerHeight + tracks * trackHeight + 12);
    verticalScrollBar()->setSingleStep(trackHeight);
}

QRect TimelineView::plot() const {
    return viewport()->rect().adjusted(m_gutter, rulerHeight, 0, 0);
}

double TimelineView::scale() const {
    const double whole = std::max(plot().width() - 2, 1) / static_cast<double>(timeline().steps);
    return std::min(std::max(m_wantedScale, whole), widestStep);
}

double TimelineView::stepAt(double x) const {
    return horizontalScrollBar()->value() + (x - m_gutter) / scale();
}

double TimelineView::xOf(long long step) const {
    return m_gutter + static_cast<double>(step - horizontalScrollBar()->value()) * scale();
}

int TimelineView::topOf(std::size_t track) const {
    return rulerHeight + static_cast<int>(track) * trackHeight - verticalScrollBar()->value();
}

/// Cut off a little outside the view, so that it stays within what a painter can take.
QRectF TimelineView::rectOf(run::EventPlace place) const {
    const run::TraceEvent& event = timeline().at(place);
    const double gap = scale() >= 4 ? 1 : 0;
    const auto edge = [&](long long step) { return std::round(std::clamp(xOf(step), -1e5, 1e5)); };
    return {edge(event.begin), topOf(place.track) + 2.0, std::max(edge(event.end) - edge(event.begin) - gap, 1.0),
            trackHeight - 4.0};
}

QRectF TimelineView::markerOf(run::EventPlace place) const {
    constexpr double size = 14;
    const QRectF own = rectOf(place);
    const double centre = own.width() > 2 * size ? own.left() + 1 : own.center().x();
    return {centre - size / 2, own.center().y() - size / 2, size, size};
}

std::optional<run::EventPlace> TimelineView::eventAt(QPoint point) const {
    const auto track = static_cast<std::size_t>((point.y() - topOf(0)) / trackHeight);
    if (!plot().contains(point) || track >= timeline().tracks.size())
        return {};
    for (const run::TimelineRace& race : timeline().races) {
        for (const run::EventPlace end : race.ends) {
            if (markerOf(end).contains(point))
                return end;
        }
    }
    const run::Track& own = timeline().tracks[track];
    const std::size_t at = own.firstFrom(static_cast<long long>(stepAt(point.x())));
    if (at == own.events.size() || xOf(own.events[at]->begin) > point.x() + 1)
        return {};
    return run::EventPlace{track, at};
}

int TimelineView::lineOf(run::EventPlace place) const {
    return m_result->session.function->lineOf(timeline().at(place).span);
}

QString TimelineView::describe(run::EventPlace place) const {
    const run::TraceEvent& event = timeline().at(place);
    const auto& cores = m_result->session.report.cores;
    QStringList facts{qs(cores.at(event.core) + ' ' + ir::pipeName(event.pipe)),
                      event.isWait ? say("waits from step {} to {} before `{}`", event.begin, event.end, event.name)
                                   : say("`{}` at step {}", event.name, event.begin),
                      say("line {}", lineOf(place))};
    for (const run::TimelineRace& race : timeline().races) {
        if (std::ranges::count(race.ends, place) == 0)
            continue;
        const run::EventPlace other = race.ends[race.ends[0] == place ? 1 : 0];
        facts << say("races with `{}` on line {}", timeline().at(other).name, lineOf(other));
    }
    return facts.join("  ·  ");
}

/// Then `step` lies at `x`, or as near as the ends allow.
void TimelineView::setScale(double wanted, double step, double x) {
    m_wantedScale = wanted;
    const auto inView = static_cast<long long>(plot().width() / scale());
    QScrollBar* steps = horizontalScrollBar();
    steps->setRange(0, static_cast<int>(std::max(timeline().steps - inView, 0LL)));
    steps->setPageStep(static_cast<int>(inView));
    steps->setSingleStep(std::max(steps->pageStep() / 20, 1));
    steps->setValue(qRound(step - (x - m_gutter) / scale()));
    viewport()->update();
}

void TimelineView::zoom(double factor) {
    const bool followsCurrent = m_current && plot().contains(rectOf(*m_current).center().toPoint());
    const double x = followsCurrent ? rectOf(*m_current).center().x() : plot().center().x();
    setScale(scale() * factor, stepAt(x), x);
}

void TimelineView::reveal(const run::TimelineRace& race) {
    const auto first = static_cast<double>(timeline().at(race.ends[0]).begin);
    const auto second = static_cast<double>(timeline().at(race.ends[1]).begin);
    setScale(plot().width() / (std::abs(first - second) * 1.2 + 4), (first + second + 1) / 2, plot().center().x());
    moveTo(race.ends[1]);
    moveTo(race.ends[0]);
}

void TimelineView::moveTo(run::EventPlace place) {
    m_current = place;
    const run::TraceEvent& event = timeline().at(place);
    if (xOf(event.end) <= plot().left() || xOf(event.begin + 1) > plot().right() + 1)
        setScale(m_wantedScale, static_cast<double>(event.begin), plot().center().x());
    const int top = static_cast<int>(place.track) * trackHeight;
    QScrollBar* tracks = verticalScrollBar();
    tracks->setValue(std::min(std::max(tracks->value(), top + trackHeight - plot().height()), top));
    setAccessibleDescription(withoutMarks(describe(place)));
    viewport()->update();
    emit pointedAt(describe(place));
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto place = eventAt(help->pos());
        QToolTip::showText(help->globalPos(), place ? proseToolTip(describe(*place)) : QString(), this);
        return true;
    }
    if (event->type() == QEvent::Leave)
        emit pointedAt(m_current ? describe(*m_current) : QString());
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::resizeEvent(QResizeEvent*) {
    verticalScrollBar()->setRange(0, static_cast<int>(timeline().tracks.size()) * trackHeight - plot().height());
    verticalScrollBar()->setPageStep(plot().height());
    setScale(m_wantedScale, stepAt(m_gutter), m_gutter);
}

void TimelineView::focusInEvent(QFocusEvent* event) {
    if (!m_current && event->reason() != Qt::MouseFocusReason)
        moveTo(timeline().races.empty() ? run::EventPlace() : timeline().races.front().ends[0]);
    QAbstractScrollArea::focusInEvent(event);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return QAbstractScrollArea::wheelEvent(event);
    const double x = event->position().x();
    setScale(scale() * std::pow(1.5, event->angleDelta().y() / 120.0), stepAt(x), x);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const auto place = eventAt(event->pos());
    viewport()->setCursor(place ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const auto described = place ? place : m_current;
    emit pointedAt(described ? describe(*described) : QString());
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto place = eventAt(event->pos()); place && event->button() == Qt::LeftButton) {
        moveTo(*place);
        emit lineRequested(lineOf(*place));
    }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const run::EventPlace now = m_current.value_or(run::EventPlace());
    const auto go = [&](std::size_t track, std::size_t at) {
        moveTo({track, std::min(at, timeline().tracks[track].events.size() - 1)});
    };
    const auto goToTrack = [&](std::size_t track) {
        go(track, timeline().tracks[track].firstFrom(timeline().at(now).begin));
    };
    switch (event->key()) {
    case Qt::Key_Left:
        return go(now.track, std::max<std::size_t>(now.event, 1) - 1);
    case Qt::Key_Right:
        return go(now.track, now.event + 1);
    case Qt::Key_Home:
        return go(now.track, 0);
    case Qt::Key_End:
        return go(now.track, SIZE_MAX);
    case Qt::Key_Up:
        return goToTrack(std::max<std::size_t>(now.track, 1) - 1);
    case Qt::Key_Down:
        return goToTrack(std::min(now.track + 1, timeline().tracks.size() - 1));
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom(2);
    case Qt::Key_Minus:
        return zoom(0.5);
    case Qt::Key_0:
        return zoom(0);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        emit lineRequested(lineOf(now));
        return;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void TimelineView::paintTrack(QPainter& painter, std::size_t track) const {
    const run::Track& own = timeline().tracks[track];
    painter.setFont(fontFor(Face::SmallCode));
    painter.setPen(theme().text);
    for (std::size_t at = own.firstFrom(horizontalScrollBar()->value());
         at < own.events.size() && xOf(own.events[at]->begin) < plot().right(); ++at) {
        const QRectF place = rectOf({track, at});
        (own.events[at]->isWait ? paintWait : paintOperation)(painter, place);
        if (!own.events[at]->isWait && place.width() >= 34)
            painter.drawText(place, Qt::AlignCenter,
                             painter.fontMetrics().elidedText(qs(own.events[at]->name), Qt::ElideRight,
                                                              static_cast<int>(place.width()) - 4));
    }
}

/// Each column of pixels is as high as the pipe is busy in it.
void TimelineView::paintLoad(QPainter& painter, std::size_t track) const {
    constexpr int columnWidth = 2;
    constexpr double fullHeight = trackHeight - 4;
    for (int x = plot().left(); x <= plot().right(); x += columnWidth) {
        const auto begin = static_cast<long long>(stepAt(x));
        const long long end = std::max(static_cast<long long>(stepAt(x + columnWidth)), begin + 1);
        const run::PipeLoad load = timeline().tracks[track].loadIn(begin, end);
        const double share = static_cast<double>(load.busy) / static_cast<double>(end - begin);
        const double high = 2 * std::round(std::max(share * fullHeight / 2, 2.0));
        const QRectF place(x, topOf(track) + (trackHeight - high) / 2, columnWidth, high);
        if (load.busy > 0)
            paintOperation(painter, place);
        if (load.waiting > 0)
            paintWait(painter, place);
    }
}

void TimelineView::paintRaces(QPainter& painter) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const auto isCurrent = [&](const run::TimelineRace& race) {
        return m_current && std::ranges::count(race.ends, *m_current) > 0;
    };
    // With the cursor on one race, the lines of the others would only hide it.
    const bool joinsAll = std::ranges::none_of(timeline().races, isCurrent);
    for (const run::TimelineRace& race : timeline().races) {
        painter.setPen(QPen(theme().colour(Tone::Bad), 1.5));
        if (joinsAll || isCurrent(race))
            painter.drawLine(markerOf(race.ends[0]).center(), markerOf(race.ends[1]).center());
        for (const run::EventPlace end : race.ends)
            paintRaceEnd(painter, markerOf(end));
    }
    painter.restore();
}

void TimelineView::paintNames(QPainter& painter, std::size_t track, bool namesCore) const {
    const run::Track& own = timeline().tracks[track];
    const QRect names(0, topOf(track), m_gutter - 8, trackHeight);
    painter.setFont(fontFor(Face::Small));
    painter.setPen(theme().text);
    if (namesCore)
        painter.drawText(names, Qt::AlignVCenter, qs(m_result->session.report.cores.at(own.core)));
    painter.setFont(fontFor(Face::SmallCode));
    painter.setPen(theme().muted);
    painter.drawText(names, Qt::AlignVCenter | Qt::AlignRight, ir::pipeName(own.pipe));
}

void TimelineView::paintRuler(QPainter& painter) const {
    const long long stride = roundStride(70 / scale());
    painter.setFont(fontFor(Face::Small));
    painter.setPen(theme().muted);
    painter.drawText(QRect(0, 0, m_gutter - 8, rulerHeight), Qt::AlignVCenter | Qt::AlignRight, say("step"));
    painter.setFont(fontFor(Face::SmallCode));
    for (long long step = (horizontalScrollBar()->value() + stride - 1) / stride * stride;
         step <= timeline().steps && xOf(step) < plot().right(); step += stride) {
        const int x = qRound(xOf(step));
        const QString label = QString::number(step);
        painter.fillRect(x, 4, 1, viewport()->height(), theme().border);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(label) <= plot().right())
            painter.drawText(QRect(x + 4, 0, 70, rulerHeight), Qt::AlignVCenter, label);
    }
    painter.fillRect(0, rulerHeight - 1, viewport()->width(), 1, theme().strongBorder);
}

void TimelineView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().surface);
    paintRuler(painter);
    const auto& tracks = timeline().tracks;
    const auto first = static_cast<std::size_t>((verticalScrollBar()->value() + trackHeight / 2) / trackHeight);
    const QRect body = viewport()->rect().adjusted(0, rulerHeight, 0, 0);
    for (std::size_t track = std::max<std::size_t>(first, 1) - 1; track < tracks.size() && topOf(track) < height();
         ++track) {
        const bool startsCore = track == 0 || tracks[track - 1].core != tracks[track].core;
        painter.setClipRect(body);
        if (startsCore && track > 0)
            painter.fillRect(0, topOf(track), body.width(), 1, theme().border);
        paintNames(painter, track, track == first || (track > first && startsCore));
        painter.setClipRect(plot());
        if (scale() >= narrowestStep)
            paintTrack(painter, track);
        else
            paintLoad(painter, track);
    }
    painter.setClipRect(plot().adjusted(horizontalScrollBar()->value() == 0 ? -7 : 0, 0, 0, 0));
    paintRaces(painter);
    if (m_current) {
        painter.setPen(QPen(hasFocus() ? theme().colour(Tone::Accent) : theme().muted, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rectOf(*m_current));
    }
}

} // namespace kshelf::ui
