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
    m_spot = nullptr;
    m_drawing = std::move(drawing);
    setSceneRect({{}, m_drawing->size()});
    m_fitting = keepPosition ? m_fitting : Fitting::Width;
    applyFitting();
    if (!keepPosition)
        centerOn(sceneRect().center().x(), 0);
    viewport()->update();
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
    m_drawing->paint(*painter);
    QColor glow = theme().colour(Tone::Accent);
    glow.setAlpha(50);
    if (m_spot != nullptr)
        painter->fillPath(m_spot->area, glow);
}

void FlowView::pointAt(const FlowDrawing::Spot* spot) {
    if (std::exchange(m_spot, spot) == spot)
        return;
    setAccessibleDescription(spot != nullptr ? spot->description : QString());
    viewport()->setCursor(spot != nullptr ? Qt::PointingHandCursor : Qt::OpenHandCursor);
    viewport()->update();
}

bool FlowView::viewportEvent(QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse != nullptr && m_drawing) {
        const QPointF point = mapToScene(mouse->pos());
        const auto& spots = m_drawing->spots();
        const auto spot =
            std::ranges::find_if(spots, [&](const FlowDrawing::Spot& each) { return each.area.contains(point); });
        pointAt(spot != spots.end() ? &*spot : nullptr);
        m_pressedAt = event->type() == QEvent::MouseButtonPress ? mouse->pos() : m_pressedAt;
        if (event->type() == QEvent::MouseButtonRelease && mouse->button() == Qt::LeftButton && m_spot != nullptr &&
            (mouse->pos() - m_pressedAt).manhattanLength() < QApplication::startDragDistance())
            emit lineRequested(m_spot->line);
    }
    if (event->type() != QEvent::ToolTip)
        return QGraphicsView::viewportEvent(event);
    QToolTip::showText(
        static_cast<QHelpEvent*>(event)->globalPos(),
        m_spot != nullptr ? plainToolTip(say("Line {}: {}", m_spot->line, m_spot->description)) : QString(), this);
    return true;
}

void FlowView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    applyFitting();
}

void FlowView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && m_drawing && m_drawing->labelCount() > 0) {
        const std::size_t count = m_drawing->labelCount();
        const FlowDrawing::Spot* first = m_drawing->spots().data();
        pointAt(first + (m_spot == nullptr ? 0 : (m_spot - first + (key == Qt::Key_Right ? 1 : count - 1)) % count));
        ensureVisible(m_spot->area.boundingRect());
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_spot != nullptr) {
        emit lineRequested(m_spot->line);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.8 : 1.25);
    } else if (key == Qt::Key_0) {
        fit();
    } else {
        QGraphicsView::keyPressEvent(event);
    }
}

void FlowView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return QGraphicsView::wheelEvent(event);
    setTransformationAnchor(AnchorUnderMouse);
    zoomBy(std::pow(1.0015, event->angleDelta().y()));
    setTransformationAnchor(AnchorViewCenter);
}

} // namespace kshelf::ui
