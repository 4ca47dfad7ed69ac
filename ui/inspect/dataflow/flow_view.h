#pragma once

#include "ui/inspect/dataflow/flow_drawing.h"

#include <QGraphicsView>

namespace kshelf::ui {

/// Shows a drawing, to be zoomed and dragged. It highlights the paths of the selected box, or else of the hovered one.
class FlowView final : public QGraphicsView {
    Q_OBJECT
public:
    FlowView();

    /// With `keepPosition`, a selected helper stays selected, and where it is on the screen. Null shows nothing.
    void setDrawing(std::shared_ptr<const FlowDrawing> drawing, bool keepPosition);
    const std::shared_ptr<const FlowDrawing>& drawing() const { return m_drawing; }
    void zoomBy(qreal factor);
    /// Shows all of it.
    void fit();

    const FlowDrawing::Spot* selected() const { return m_selected; }
    /// Scrolls to it. Null selects nothing.
    void select(const FlowDrawing::Spot* spot);
    /// Null if nothing is highlighted.
    const FlowPaths* paths() const { return m_paths ? &*m_paths : nullptr; }

signals:
    void lineRequested(int line);
    void toggleRequested(std::size_t helper);
    void selectionChanged();

protected:
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    enum class Fitting { Width, Whole, None };
    void applyFitting();
    void highlight();
    void hover(const FlowDrawing::Spot* spot);
    void followMouse(const QMouseEvent& mouse);
    void stepInOrder(bool forwards);
    void stepAlongWire(bool downstream);
    void toggleSelected();

    std::shared_ptr<const FlowDrawing> m_drawing;
    const FlowDrawing::Spot* m_selected = nullptr;
    const FlowDrawing::Spot* m_hovered = nullptr;
    std::optional<FlowPaths> m_paths;
    Fitting m_fitting = Fitting::Width;
    std::optional<QPoint> m_pressedAt;
};

} // namespace kshelf::ui
