#pragma once

#include "core/kb/snapshot.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

namespace kshelf::ui {

class CodeView;
class EmptyState;
class ItemList;
class TextBlock;

/// The files whose stamps do not hold, each with what has changed since it was stamped.
class StampsPane final : public QStackedWidget {
    Q_OBJECT
public:
    StampsPane();

    void present(SnapshotPtr snapshot);
    std::size_t fileCount() const { return m_files.size(); }
    /// Opens the dialog. Only the file that is shown is ticked.
    void offerStamping();

signals:
    void stamped(const QString& news);

private:
    void presentFile();

    SnapshotPtr m_snapshot;
    std::vector<SourcePtr> m_files;
    SourcePtr m_shown;
    EmptyState* m_empty;
    ItemList* m_list;
    TextBlock* m_title;
    TextBlock* m_history;
    CodeView* m_diff;
    Job m_job;
};

} // namespace kshelf::ui
