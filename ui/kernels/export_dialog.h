#pragma once

#include "core/ir/target.h"
#include "ui/kernels/export_preview.h"
#include "ui/widgets/job.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QTabWidget;

namespace kshelf::ui {

class AdaptPanel;
class CodeView;
class ExportBriefing;
class FolderField;
class KernelChooser;
class RefusalCard;
class RunPane;
class ScaffoldFields;
class Sheet;
class TextBlock;

/// Previews one kernel's export, then writes or copies it. Replacing a file takes a second step, with the diff in view.
class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    /// An `op` that is not empty turns the scaffold on.
    ExportDialog(Sample sample, const QString& kernelReference, const QString& op, const Adaptation& adaptation,
                 const QString& workspace, std::shared_ptr<const ir::Target> platform, QWidget* parent);

    /// The shape of the first input in the dry run. Empty for the file's own.
    void setFirstShape(const std::vector<long long>& shape);

signals:
    void exported(const QString& path, const QString& workspace);

private:
    void layOut();
    QWidget* verdictBar();
    void presentKernel();
    void replan();
    void present(ExportPreview preview);
    void presentAdaptation();
    void presentDryRun();
    void showLine(int line);
    void presentFile();
    void presentOutcome();
    void proceed();
    /// Replaces only the bytes that the preview compared.
    void write();

    Sample m_sample;
    std::shared_ptr<const ir::Target> m_platform;
    ExportPreview m_preview;
    bool m_confirming = false;
    bool m_proceedWhenPlanned = false;
    KernelChooser* m_chooser;
    QLineEdit* m_name;
    FolderField* m_workspace;
    ScaffoldFields* m_scaffold;
    QComboBox* m_file;
    QTabWidget* m_tabs;
    CodeView* m_code;
    CodeView* m_diff;
    AdaptPanel* m_adapt;
    RefusalCard* m_refusal;
    CodeView* m_changes;
    Sheet* m_memory;
    RunPane* m_run;
    QWidget* m_verdictBar = nullptr;
    CodeView* m_ran;
    ExportBriefing* m_briefing;
    TextBlock* m_outcome;
    QPushButton* m_copy;
    QPushButton* m_cancel;
    QPushButton* m_export;
    QPushButton* m_replace;
    Job m_planning;
    Job m_writing;
};

} // namespace kshelf::ui
