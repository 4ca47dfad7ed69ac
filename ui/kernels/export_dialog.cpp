#include "ui/kernels/export_dialog.h"

#include "ui/kernels/export_briefing.h"
#include "ui/kernels/kernel_chooser.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLineEdit>
#include <QSplitter>
#include <QStyleHints>
#include <QTabWidget>
#include <QTimer>

namespace kshelf::ui {
namespace {

constexpr int diffTab = 1;

QLayout* field(const QString& label, QWidget* input, QWidget* beside = nullptr) {
    input->setAccessibleName(label);
    return column({caption(label), beside != nullptr ? row({input, beside}, 6) : row({input})}, 4);
}

} // namespace

ExportDialog::ExportDialog(Sample sample, const QString& kernelReference, const QString& workspace,
                           std::shared_ptr<const Platform> platform, QWidget* parent)
    : QDialog(parent), m_sample(std::move(sample)), m_chooser(new KernelChooser("exportKernel")), m_name(new QLineEdit),
      m_workspace(new QLineEdit(workspace)), m_tabs(new QTabWidget),
      m_code(new CodeView("exportPreview", say("Preview"))), m_diff(new CodeView("exportDiff", say("Changes"))),
      m_briefing(new ExportBriefing(std::move(platform))), m_outcome(new TextBlock),
      m_copy(button(say("Copy"), "copyExport")), m_cancel(button(say("Cancel"), "cancelExport")),
      m_export(button(say("Export"), "confirmExport", "primary")),
      m_replace(button(say("Replace the file"), "replaceFile", "danger")) {
    setObjectName("exportDialog");
    setWindowTitle(say("Export a kernel"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_chooser->present(m_sample, kernelReference);
    m_name->setText(qs(m_chooser->kernel()->name));
    layOut();
    resize(QSize(1140, 720).boundedTo(parent->size() - QSize(60, 50)));
    (workspace.isEmpty() ? m_workspace : m_name)->setFocus();

    connect(m_chooser, &QComboBox::currentIndexChanged, this, [this] {
        m_name->setText(qs(m_chooser->kernel()->name));
        replan();
    });
    connect(m_name, &QLineEdit::textChanged, this, &ExportDialog::replan);
    connect(m_workspace, &QLineEdit::textChanged, this, &ExportDialog::replan);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_export, &QPushButton::clicked, this, &ExportDialog::proceed);
    connect(m_replace, &QPushButton::clicked, this, [this] { write(Overwrite::Confirmed); });
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(qs(m_preview.plan->text));
        m_copy->setText(say("Copied"));
    });
    replan();
}

void ExportDialog::layOut() {
    m_name->setObjectName("exportName");
    m_workspace->setObjectName("exportWorkspace");
    m_workspace->setPlaceholderText(say("The folder to export into"));
    m_outcome->setObjectName("exportOutcome");
    m_copy->setIcon(icon("copy"));
    m_export->setDefault(true);
    m_tabs->addTab(m_code, say("Preview"));
    m_tabs->addTab(m_diff, say("Changes to the existing file"));
    m_tabs->setTabVisible(diffTab, false);
    QPushButton* browsing = button(say("Browse…"), "browseWorkspace");
    connect(browsing, &QPushButton::clicked, this, &ExportDialog::browse);

    QHBoxLayout* fields = row({}, 16, {20, 14, 20, 14});
    fields->addLayout(field(say("Kernel"), m_chooser), 3);
    fields->addLayout(field(say("Name in the export"), m_name), 3);
    fields->addLayout(field(say("Workspace"), m_workspace, browsing), 5);
    auto* middle = new QSplitter;
    middle->setHandleWidth(1);
    middle->setChildrenCollapsible(false);
    middle->addWidget(panel("page", column({m_tabs})));
    middle->addWidget(panel("side", column({m_briefing})));
    middle->setSizes({760, 380});
    QHBoxLayout* footer =
        row({column({stretch, m_outcome, stretch}), m_copy, m_cancel, m_export, m_replace}, 8, {20, 10, 20, 10});
    footer->setStretch(0, 1);
    QVBoxLayout* whole = column({panel("bar", fields), middle, panel("footer", footer)});
    whole->setStretch(1, 1);
    setLayout(whole);
}

QString ExportDialog::workspace() const {
    QString folder = m_workspace->text().trimmed();
    if (folder == "~" || folder.startsWith("~/"))
        folder.replace(0, 1, QDir::homePath());
    return folder.isEmpty() ? folder : QDir::cleanPath(QDir(folder).absolutePath());
}

void ExportDialog::browse() {
    const QString chosen = QFileDialog::getExistingDirectory(this, say("Choose a workspace"), workspace());
    if (!chosen.isEmpty())
        m_workspace->setText(chosen);
}

ExportDialog::Preview ExportDialog::previewOf(const Sample& sample, const Kernel& kernel, const std::string& name,
                                              const std::string& folder) {
    Preview preview{.plan = planExport(sample, kernel, name)};
    // While a name is half typed, the preview stays up under the kernel's own name.
    if (const auto shown = preview.plan ? preview.plan : planExport(sample, kernel))
        preview.code = CodeText::of(shown->fileName, shown->text);
    if (preview.plan && !folder.empty())
        preview.write = planWrite(*preview.plan, folder + '/');
    if (preview.write)
        preview.diff = CodeText::diff(preview.write->diff);
    return preview;
}

void ExportDialog::replan() {
    m_confirming = false;
    m_proceedWhenPlanned = false;
    m_copy->setText(say("Copy"));
    m_copy->setEnabled(false);
    m_replace->hide();
    m_export->show();
    m_export->setEnabled(true);
    m_planning.start(
        [sample = m_sample, kernel = m_chooser->kernel(), name = m_name->text().trimmed().toStdString(),
         folder = workspace().toStdString()](Progress&) { return previewOf(sample, *kernel, name, folder); },
        [this](Preview preview) { present(std::move(preview)); });
}

void ExportDialog::present(Preview preview) {
    m_preview = std::move(preview);
    const bool onlyNameIsWrong = !m_preview.plan && !m_preview.code.text.isEmpty();
    restyle(m_name, "invalid", onlyNameIsWrong);
    if (!onlyNameIsWrong)
        m_briefing->present(m_sample, m_chooser->kernel(), m_preview.plan ? &*m_preview.plan : nullptr);
    m_tabs->setTabVisible(diffTab, !m_preview.diff.text.isEmpty());
    m_code->setCode(m_preview.code, true);
    m_diff->setCode(m_preview.diff);
    presentOutcome();
    if (std::exchange(m_proceedWhenPlanned, false) && m_export->isEnabled())
        proceed();
}

void ExportDialog::presentOutcome() {
    const auto tell = [this](const QString& text, Ink ink) {
        m_outcome->setText(text);
        m_outcome->setInk(ink);
    };
    const auto& write = m_preview.write;
    if (!m_preview.plan)
        tell(qs(m_preview.plan.error().message()), Ink::Bad);
    else if (workspace().isEmpty())
        tell(say("Choose a workspace, or copy the export."), Ink::Muted);
    else if (!write)
        tell(qs(write.error().message()), Ink::Bad);
    else if (write->changesNothing())
        tell(say("`{}` already holds this export.", write->path), Ink::Good);
    else if (write->existing)
        tell(m_confirming ? say("Replace `{}`? The lines in red will be lost.", write->path)
                          : say("`{}` already exists.", write->path),
             Ink::Warning);
    else
        tell(say("Writes `{}`", write->path), Ink::Muted);
    m_copy->setEnabled(m_preview.plan.has_value());
    m_export->setEnabled(write && !write->changesNothing());
    m_export->setText(write && write->existing && !write->changesNothing() ? say("Review the changes…")
                                                                           : say("Export"));
    m_export->setVisible(!m_confirming);
    m_replace->setVisible(m_confirming);
}

void ExportDialog::proceed() {
    if (m_planning.isRunning()) {
        m_proceedWhenPlanned = true;
    } else if (!m_preview.write->existing) {
        write(Overwrite::Refuse);
    } else {
        m_confirming = true;
        m_tabs->setCurrentIndex(diffTab);
        // Neither a second Enter nor the second half of a double click may replace the file.
        m_cancel->setFocus();
        m_replace->setEnabled(false);
        QTimer::singleShot(QGuiApplication::styleHints()->mouseDoubleClickInterval(), m_replace,
                           [this] { m_replace->setEnabled(true); });
        presentOutcome();
    }
}

void ExportDialog::write(Overwrite overwrite) {
    if (m_writing.isRunning())
        return;
    m_writing.start([planned = *m_preview.write, overwrite](Progress&) { return applyWrite(planned, overwrite); },
                    [this, path = qs(m_preview.write->path), folder = workspace()](const Result<void>& result) {
                        if (result) {
                            emit exported(path, folder);
                            accept();
                        } else if (result.error().kind == Error::Kind::Refusal) {
                            replan(); // the file changed meanwhile, so it is compared again
                        } else {
                            m_outcome->setText(qs(result.error().message()));
                            m_outcome->setInk(Ink::Bad);
                        }
                    });
}

} // namespace kshelf::ui
