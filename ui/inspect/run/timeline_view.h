#pragma once

#include "ui/inspect/run/run_result.h"

#include <QAbstractScrollArea>

namespace kshelf::ui {

/// Each pipe of each core over the steps of a dry run. It draws only what is in view, however long the trace is.
class TimelineView final : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(RunResultPtr result);

    /// Around the current event, if it is in view. 0 shows all the steps.
    void zoom(double factor);
    /// Brings both ends into view, as far as they fit.
    void reveal(const run::TimelineRace& race);

signals:
    void lineRequested(int line);
    /// The event under the pointer or the cursor. Empty if there is none.
    void pointedAt(const QString& description);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const run::Timeline& timeline() const { return m_result->timeline; }
    QRect plot() const;
    /// Pixels for one step.
    double scale() const;
    double stepAt(double x) const;
    double xOf(long long step) const;
    int topOf(std::size_t track) const;
    QRectF rectOf(run::EventPlace place) const;
    QRectF markerOf(run::EventPlace place) const;
    std::optional<run::EventPlace> eventAt(QPoint point) const;
    QString describe(run::EventPlace place) const;
    int lineOf(run::EventPlace place) const;
    void setScale(double wanted, double step, double x);
    void moveTo(run::EventPlace place);

    void paintTrack(QPainter& painter, std::size_t track) const;
    void paintLoad(QPainter& painter, std::size_t track) const;
    void paintRaces(QPainter& painter) const;
    void paintNames(QPainter& painter, std::size_t track, bool namesCore) const;
    void paintRuler(QPainter& painter) const;

    RunResultPtr m_result;
    double m_wantedScale = 0;
    int m_gutter = 0;
    std::optional<run::EventPlace> m_current;
};

} // namespace kshelf::ui
