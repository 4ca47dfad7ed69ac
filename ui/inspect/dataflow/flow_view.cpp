#include "ui/inspect/dataflow/flow_view.h"

#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QScrollBar>
#include <QToolTip>
#include <QtEvents>

#include <algorithm>

namespace kshelf::ui {

FlowView::FlowView() {
    setObjectName("flowView");
    setAccessibleName(say("Dataflow"));
    setScene(new QGraphicsScene(this));
    setFrameShape(QFrame::NoFrame);
    setDragMode(ScrollHandDrag);
    setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    setMouseTracking(true);
    setAcceptDrops(false);
}

void FlowView::setDrawing(std::shared_ptr<const FlowDrawing> drawing, bool keepPosition) {
    const auto helper = keepPosition && m_selected != nullptr ? m_selected->helper : std::nullopt;
    const QPoint before = helper ? mapFromScene(m_selected->area.boundingRect().topLeft()) : QPoint();
    m_hovered = m_selected = nullptr;
    m_drawing = std::move(drawing);
    setSceneRect({{}, m_drawing ? m_drawing->size() : QSizeF(1, 1)});
    m_fitting = keepPosition ? m_fitting : Fitting::Width;
    applyFitting();
    if (!m_drawing || m_drawing->spots().empty())
        return select(nullptr);
    const auto& spots = m_drawing->spots();
    if (!keepPosition)
        centerOn(m_drawing->card(0).rect.center().x(), 0);
    const auto same = helper ? std::ranges::find(spots, helper, &FlowDrawing::Spot::helper) : spots.end();
    if (same == spots.end())
        return select(nullptr);
    const QPoint shift = mapFromScene(same->area.boundingRect().topLeft()) - before;
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + shift.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() + shift.y());
    select(&*same);
}

void FlowView::applyFitting() {
    constexpr qreal smallestReadable = 0.7;
    if (!m_drawing || m_fitting == Fitting::None)
        return;
    const qreal across = (width() - 14) / sceneRect().width();
    const qreal whole = std::min(across, (height() - 4) / sceneRect().height());
    const qreal scale = std::min(
        1.0, m_fitting == Fitting::Whole || whole > smallestReadable ? whole : std::max(across, smallestReadable));
    setTransform(QTransform::fromScale(scale, scale));
}

void FlowView::fit() {
    m_fitting = Fitting::Whole;
    applyFitting();
}

void FlowView::zoomBy(qreal factor) {
    m_fitting = Fitting::None;
    const qreal scale = std::clamp(transform().m11() * factor, 0.05, 4.0);
    setTransform(QTransform::fromScale(scale, scale));
}

void FlowView::drawBackground(QPainter* painter, const QRectF& rect) {
    painter->fillRect(rect.adjusted(-9, -9, 9, 9), theme().surface);
    if (!m_drawing)
        return;
    m_drawing->paint(*painter, paths());
    QColor glow = theme().colour(Tone::Accent);
    glow.setAlpha(36);
    for (const FlowDrawing::Spot* spot : {m_selected, m_hovered}) {
        if (spot != nullptr)
            painter->fillPath(spot->area, glow);
    }
}

void FlowView::highlight() {
    const FlowDrawing::Spot* spot = m_selected != nullptr && m_selected->box ? m_selected : m_hovered;
    m_paths = spot != nullptr && spot->box ? std::optional(pathsThrough(m_drawing->graph(), *spot->box)) : std::nullopt;
    viewport()->update();
}

void FlowView::select(const FlowDrawing::Spot* spot) {
    m_selected = spot;
    setAccessibleDescription(spot != nullptr ? spot->description : QString());
    highlight();
    emit selectionChanged();
    if (spot != nullptr && spot < m_drawing->spots().data() + m_drawing->labelCount())
        ensureVisible(spot->area.boundingRect(), 12, 56);
}

void FlowView::hover(const FlowDrawing::Spot* spot) {
    if (std::exchange(m_hovered, spot) == spot)
        return;
    viewport()->setCursor(spot != nullptr ? Qt::PointingHandCursor : Qt::OpenHandCursor);
    highlight();
}

void FlowView::toggleSelected() {
    if (m_selected != nullptr && m_selected->helper)
        emit toggleRequested(*m_selected->helper);
}

void FlowView::followMouse(const QMouseEvent& mouse) {
    const QPointF point = mapToScene(mouse.pos());
    const auto& spots = m_drawing->spots();
    const auto spot =
        std::ranges::find_if(spots, [&](const FlowDrawing::Spot& each) { return each.area.contains(point); });
    hover(spot != spots.end() ? &*spot : nullptr);
    if (mouse.button() != Qt::LeftButton)
        return;
    const bool isOnToggle =
        m_hovered != nullptr && m_hovered->helper && toggleIn(m_hovered->area.boundingRect()).contains(point);
    const auto pressedAt = std::exchange(m_pressedAt, std::nullopt);
    if (mouse.type() == QEvent::MouseButtonPress) {
        m_pressedAt = mouse.pos();
    } else if (mouse.type() == QEvent::MouseButtonDblClick) {
        // The first click may have scrolled it away from under the pointer.
        if (const FlowDrawing::Spot* meant = m_selected != nullptr ? m_selected : m_hovered; meant && !isOnToggle)
            emit lineRequested(meant->line);
    } else if (pressedAt && (mouse.pos() - *pressedAt).manhattanLength() < QApplication::startDragDistance()) {
        select(m_hovered);
        if (isOnToggle)
            toggleSelected();
    }
}

bool FlowView::viewportEvent(QEvent* event) {
    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event); mouse != nullptr && m_drawing)
        followMouse(*mouse);
    if (event->type() == QEvent::Leave)
        hover(nullptr);
    if (event->type() != QEvent::ToolTip)
        return QGraphicsView::viewportEvent(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(),
                       m_hovered != nullptr ? plainToolTip(say("Line {}: {}", m_hovered->line, m_hovered->description))
                                            : QString(),
                       this);
    return true;
}

void FlowView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    applyFitting();
}

void FlowView::stepInOrder(bool forwards) {
    const std::size_t count = m_drawing->labelCount();
    const FlowDrawing::Spot* first = m_drawing->spots().data();
    select(first + (m_selected == nullptr ? 0 : (m_selected - first + (forwards ? 1 : count - 1)) % count));
}

void FlowView::stepAlongWire(bool downstream) {
    if (m_selected == nullptr || !m_selected->box)
        return stepInOrder(downstream);
    const std::vector<std::size_t>& ends = downstream ? m_paths->targets : m_paths->sources;
    const QPointF here = m_drawing->card(*m_selected->box).rect.center();
    // A wire that returns, or one into a dead end, would trap the reader.
    const auto cost = [&](std::size_t box) {
        const QPointF way = m_drawing->card(box).rect.center() - here;
        const bool goesOn = std::ranges::any_of(m_drawing->graph().wires, [&](const FlowWire& wire) {
            return wire.carriesData() && !wire.returns && (downstream ? wire.from : wire.to) == box;
        });
        return std::tuple((way.y() > 0) != downstream, !goesOn, way.manhattanLength());
    };
    if (!ends.empty())
        select(&m_drawing->spotOf(std::ranges::min(ends, {}, cost)));
}

void FlowView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool navigates = m_drawing && m_drawing->labelCount() > 0 && !event->modifiers().testFlag(Qt::ShiftModifier);
    if (navigates && (key == Qt::Key_Left || key == Qt::Key_Right))
        stepInOrder(key == Qt::Key_Right);
    else if (navigates && (key == Qt::Key_Up || key == Qt::Key_Down))
        stepAlongWire(key == Qt::Key_Down);
    else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_selected != nullptr)
        emit lineRequested(m_selected->line);
    else if (key == Qt::Key_Space)
        toggleSelected();
    else if (key == Qt::Key_Escape && m_selected != nullptr)
        select(nullptr);
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoomBy(key == Qt::Key_Minus ? 0.8 : 1.25);
    else if (key == Qt::Key_0)
        fit();
    else
        QGraphicsView::keyPressEvent(event);
}

void FlowView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return QGraphicsView::wheelEvent(event);
    setTransformationAnchor(AnchorUnderMouse);
    zoomBy(std::pow(1.0015, event->angleDelta().y()));
    setTransformationAnchor(AnchorViewCenter);
}

} // namespace kshelf::ui
