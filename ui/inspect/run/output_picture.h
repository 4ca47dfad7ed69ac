#pragma once

#include "ui/inspect/run/run_result.h"
#include "ui/widgets/job.h"

#include <QWidget>

namespace kshelf::ui {

/// One output: which core wrote each part, and what is unwritten, undefined or wrong. A click or Enter enlarges a part.
class OutputPicture final : public QWidget {
    Q_OBJECT

public:
    /// `tensor` is one of the result's `maps`.
    OutputPicture(RunResultPtr result, std::size_t tensor);

    void showWhole();

signals:
    /// What the cell under the pointer or the cursor holds. Empty if there is none.
    void pointedAt(const QString& description);
    void enlarged(bool isPart);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Neighbouring cells that look alike.
    struct Patch {
        QRect cells;
        std::size_t value = 0; ///< A core or a flaw.
    };
    using Look = std::function<std::optional<std::size_t>(const run::OutputCell&)>;

    const run::SessionTensor& tensor() const { return m_result->session.tensors[m_tensor]; }
    void setMap(run::OutputMap map);
    std::vector<Patch> patchesOf(const Look& look) const;
    QString rowLabel(long long row) const;
    QRect plot() const;
    QRect rectOf(const QRect& cells) const;
    std::optional<QPoint> cellAt(QPoint point) const;
    QString describe(QPoint cell) const;
    void pointAt(std::optional<QPoint> cell);
    void enlarge();
    void paintAxes(QPainter& painter) const;

    RunResultPtr m_result;
    std::size_t m_tensor;
    run::OutputMap m_map;
    std::vector<Patch> m_cores;
    std::vector<Patch> m_flaws;
    std::optional<QPoint> m_cursor;
    int m_gutter = 0;
    Job m_job;
};

} // namespace kshelf::ui
