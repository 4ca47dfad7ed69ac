#pragma once

#include "core/kb/snapshot.h"
#include "ui/widgets/job.h"

#include <QDialog>

class QCheckBox;
class QPushButton;

namespace kshelf::ui {

class TextBlock;

/// Asks which files were re-validated, and for the statement that they were.
class StampDialog final : public QDialog {
    Q_OBJECT
public:
    /// `ticked` may be null.
    StampDialog(SnapshotPtr snapshot, const std::vector<SourcePtr>& files, const SourcePtr& ticked, QWidget* parent);

signals:
    void stamped(const QString& news);

private:
    Strings chosenPaths() const;
    void stamp();

    SnapshotPtr m_snapshot;
    std::vector<std::pair<std::string, QCheckBox*>> m_choices;
    QCheckBox* m_confirmation;
    TextBlock* m_problem;
    QPushButton* m_stamp;
    Job m_job;
};

} // namespace kshelf::ui
