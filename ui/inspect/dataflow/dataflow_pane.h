#pragma once

#include "core/anatomy/anatomy.h"

#include <QStackedWidget>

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

    AnatomyPtr m_anatomy;
    QString m_kernel;
    bool m_drawn = true;
    bool m_keepPosition = false;
    TextBlock* m_summary;
    FlowView* m_view;
    EmptyState* m_empty;
};

} // namespace kshelf::ui
