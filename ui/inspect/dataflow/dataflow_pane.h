#pragma once

#include "core/anatomy/anatomy.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

#include <set>

class QDialog;

namespace kshelf::ui {

class EmptyState;
class FlowView;
class TextBlock;

class DataflowPane final : public QStackedWidget {
    Q_OBJECT
public:
    DataflowPane();

    /// With a null `anatomy`, `whyNone` is shown. `tried` says that it has other values than the source's.
    void present(AnatomyPtr anatomy, const QString& kernel, const QString& whyNone, bool tried, bool keepPosition);

signals:
    void lineRequested(int line);
    void saved(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void draw();
    void save();
    void enlarge();

    AnatomyPtr m_anatomy;
    QString m_kernel;
    std::set<std::size_t> m_open; ///< The helpers that show their operations.
    bool m_tried = false;
    bool m_drawn = true;
    bool m_keepPosition = false;
    TextBlock* m_summary;
    FlowView* m_view;
    EmptyState* m_empty;
    QWidget* m_page;
    QAction* m_saving;
    QDialog* m_window = nullptr; ///< Holds the page while it is enlarged.
    Job m_job;
};

} // namespace kshelf::ui
