#pragma once

#include "ui/inspect/dataflow/flow_drawing.h"

#include <QGraphicsView>

namespace kshelf::ui {

/// Shows a drawing, to be zoomed and dragged. A click, or Left, Right and Enter, asks for a source line.
class FlowView final : public QGraphicsView {
    Q_OBJECT
public:
    FlowView();

    void setDrawing(std::shared_ptr<const FlowDrawing> drawing, bool keepPosition);
    const FlowDrawing* drawing() const { return m_drawing.get(); }
    void zoomBy(qreal factor);
    /// Shows all of it.
    void fit();

signals:
    void lineRequested(int line);

protected:
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    enum class Fitting { Width, Whole, None };
    void applyFitting();
    void pointAt(const FlowDrawing::Spot* spot);

    std::shared_ptr<const FlowDrawing> m_drawing;
    const FlowDrawing::Spot* m_spot = nullptr;
    Fitting m_fitting = Fitting::Width;
    QPoint m_pressedAt;
};

} // namespace kshelf::ui
