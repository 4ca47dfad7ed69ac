#pragma once

#include "core/deliver/export_write.h"
#include "core/kernel/anatomy/platform.h"
#include "ui/widgets/code_text.h"
#include "ui/widgets/job.h"

#include <QDialog>

class QLineEdit;
class QTabWidget;

namespace kshelf::ui {

class CodeView;
class ExportBriefing;
class KernelChooser;
class TextBlock;

/// Previews one kernel's export, then writes or copies it. Replacing a file takes a second step, with the diff in view.
class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Sample sample, const QString& kernelReference, const QString& workspace,
                 std::shared_ptr<const Platform> platform, QWidget* parent);

signals:
    void exported(const QString& path, const QString& workspace);

private:
    struct Preview {
        Result<ExportPlan> plan = refusal({});
        Result<ExportWrite> write = refusal({});
        CodeText code;
        CodeText diff;
    };

    static Preview previewOf(const Sample& sample, const Kernel& kernel, const std::string& name,
                             const std::string& folder);
    void layOut();
    QString workspace() const;
    void browse();
    void replan();
    void present(Preview preview);
    void presentOutcome();
    void proceed();
    void write(Overwrite overwrite);

    Sample m_sample;
    Preview m_preview;
    bool m_confirming = false;
    bool m_proceedWhenPlanned = false;
    KernelChooser* m_chooser;
    QLineEdit* m_name;
    QLineEdit* m_workspace;
    QTabWidget* m_tabs;
    CodeView* m_code;
    CodeView* m_diff;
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
