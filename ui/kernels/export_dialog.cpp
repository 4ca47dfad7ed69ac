#include "ui/kernels/export_dialog.h"

#include "core/base/paths.h"
#include "ui/inspect/kernel_chooser.h"
#include "ui/inspect/memory/space_section.h"
#include "ui/inspect/run/run_pane.h"
#include "ui/kernels/adapt/adapt_panel.h"
#include "ui/kernels/adapt/refusal_card.h"
#include "ui/kernels/export_briefing.h"
#include "ui/kernels/scaffold_fields.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/folder_field.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/replace_dialog.h"
#include "ui/widgets/say.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QTabWidget>

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {
namespace {

enum Tab { CodeTab, ChangesTab, MemoryTab, RunTab, RanTab, DiffTab };

} // namespace

ExportDialog::ExportDialog(Sample sample, const QString& kernelReference, const QString& op,
                           const Adaptation& adaptation, const QString& workspace,
                           std::shared_ptr<const ir::Target> platform, QWidget* parent)
    : QDialog(parent), m_sample(std::move(sample)), m_platform(std::move(platform)),
      m_chooser(new KernelChooser("exportKernel")), m_name(textField("exportName", {})),
      m_workspace(new FolderField("exportWorkspace", say("The folder to export into"))),
      m_scaffold(new ScaffoldFields(op)), m_file(choice("exportFile", say("File"))), m_tabs(new QTabWidget),
      m_code(new CodeView("exportPreview", say("Preview"))), m_diff(new CodeView("exportDiff", say("Changes"))),
      m_adapt(new AdaptPanel), m_refusal(new RefusalCard),
      m_changes(new CodeView("adaptChanges", say("Adapted lines"))), m_memory(new Sheet), m_run(new RunPane),
      m_ran(new CodeView("exportRan", say("Code that ran"))), m_briefing(new ExportBriefing), m_outcome(new TextBlock),
      m_copy(button(say("Copy"), "copyExport")), m_cancel(button(say("Cancel"), "cancelExport")),
      m_export(button(say("Export"), "confirmExport", "primary")),
      m_replace(button(say("Replace the file"), "replaceFile", "danger")) {
    setObjectName("exportDialog");
    setWindowTitle(say("Export a kernel"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_chooser->present(m_sample, kernelReference);
    m_workspace->setFolder(workspace);
    m_run->setPlatform(m_platform);
    m_run->runAutomatically();
    layOut();
    presentKernel();
    m_adapt->setAdaptation(adaptation);
    resize(QSize(1320, 760).boundedTo(parent->size() - QSize(60, 50)));
    if (workspace.isEmpty())
        m_workspace->setFocus();
    else
        (op.isEmpty() ? static_cast<QWidget*>(m_name) : m_export)->setFocus();

    connect(m_chooser, &QComboBox::currentIndexChanged, this, [this] {
        presentKernel();
        replan();
    });
    connect(m_adapt, &AdaptPanel::changed, this, &ExportDialog::replan);
    connect(m_refusal, &RefusalCard::chosen, this, [this](const Adaptation& chosen) {
        m_adapt->setAdaptation(chosen);
        replan();
    });
    connect(m_run, &RunPane::lineRequested, this, &ExportDialog::showLine);
    connect(m_scaffold, &ScaffoldFields::changed, this, &ExportDialog::replan);
    connect(m_file, &QComboBox::activated, this, &ExportDialog::presentFile);
    connect(m_name, &QLineEdit::textChanged, this, &ExportDialog::replan);
    connect(m_workspace, &FolderField::changed, this, &ExportDialog::replan);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_export, &QPushButton::clicked, this, &ExportDialog::proceed);
    connect(m_replace, &QPushButton::clicked, this, &ExportDialog::write);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(qs(m_preview.firstText));
        m_copy->setText(say("Copied"));
    });
    replan();
}

void ExportDialog::setFirstShape(const std::vector<long long>& shape) {
    m_run->setFirstShape(shape);
}

/// The dry run's verdict, under every tab but its own.
QWidget* ExportDialog::verdictBar() {
    auto* verdict = new Badge;
    auto* words = new TextBlock({}, Face::Small, Ink::Muted);
    QPushButton* opening = button(say("Shapes and details"), "openDryRun", "link");
    QHBoxLayout* line = row({verdict, column({stretch, words, stretch}), opening}, 10, {20, 8, 14, 8});
    line->setStretch(1, 1);
    QWidget* bar = panel("footer", line);
    bar->setObjectName("exportVerdict");
    bar->hide();
    connect(m_run, &RunPane::statusChanged, bar, [verdict, words](const Mark& mark, const QString& text) {
        verdict->setMark(mark);
        words->setText(text);
    });
    connect(opening, &QPushButton::clicked, this, [this] {
        m_tabs->setCurrentIndex(RunTab);
        m_tabs->setFocus();
    });
    connect(m_tabs, &QTabWidget::currentChanged, bar,
            [this, bar](int tab) { bar->setVisible(tab != RunTab && m_tabs->isTabVisible(RunTab)); });
    return bar;
}

void ExportDialog::layOut() {
    m_outcome->setObjectName("exportOutcome");
    m_copy->setIcon(icon("copy"));
    m_export->setDefault(true);
    m_changes->setPlaceholderText(say("The kernel cannot be rewritten with these changes."));
    m_tabs->addTab(m_code, say("Preview"));
    m_tabs->addTab(m_changes, say("Adapted lines"));
    m_tabs->addTab(m_memory, say("Memory"));
    m_tabs->addTab(m_run, say("Dry run"));
    m_tabs->addTab(m_ran, say("Code that ran"));
    m_tabs->addTab(m_diff, say("Changes to the existing file"));
    m_tabs->setObjectName("exportTabs");
    m_memory->setObjectName("exportMemory");
    m_memory->setAccessibleName(say("Memory"));
    for (const Tab tab : {ChangesTab, MemoryTab, RunTab, RanTab, DiffTab})
        m_tabs->setTabVisible(tab, false);
    m_file->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_file->hide();
    m_tabs->setCornerWidget(panel("", row({m_file}, 0, {0, 1, 8, 2})));

    QHBoxLayout* fields = row({}, 16);
    fields->addLayout(field(say("Kernel"), m_chooser), 3);
    fields->addLayout(field(say("Name in the export"), m_name), 3);
    fields->addLayout(field(say("Workspace"), m_workspace), 5);
    m_verdictBar = verdictBar();
    QVBoxLayout* centre = column({m_refusal, m_tabs, m_verdictBar});
    centre->setStretch(1, 1);
    QWidget* middle =
        splitter({panel("side", column({m_adapt})), panel("page", centre), panel("side", column({m_briefing}))},
                 {250, 680, 310}, 1);
    QHBoxLayout* footer =
        row({column({stretch, m_outcome, stretch}), m_copy, m_cancel, m_export, m_replace}, 8, {20, 10, 20, 10});
    footer->setStretch(0, 1);
    QVBoxLayout* whole =
        column({panel("bar", column({fields, m_scaffold}, 10, {20, 14, 20, 12})), middle, panel("footer", footer)});
    whole->setStretch(1, 1);
    setLayout(whole);
}

void ExportDialog::presentKernel() {
    m_adapt->setAdaptation({});
    m_adapt->parentWidget()->setVisible(m_sample.source->anatomyOf(*m_chooser->kernel()) != nullptr);
    m_scaffold->present(*m_chooser->kernel());
    m_name->setText(qs(m_chooser->kernel()->name));
}

void ExportDialog::replan() {
    m_confirming = false;
    m_proceedWhenPlanned = false;
    m_copy->setText(say("Copy"));
    m_copy->setEnabled(false);
    m_replace->hide();
    m_export->show();
    m_export->setEnabled(true);
    m_name->setEnabled(!m_scaffold->options() || !isNamedAfterOperator(*m_chooser->kernel()));
    m_planning.start(
        [sample = m_sample, kernel = m_chooser->kernel(), name = m_name->text().trimmed().toStdString(),
         scaffold = m_scaffold->options(), folder = m_workspace->folder().toStdString(),
         adaptation = m_adapt->adaptation(), platform = m_platform](Progress&) {
            return previewExport(sample, *kernel, name, scaffold, folder,
                                 previewAdaptation(sample.source, *kernel, adaptation, platform.get()));
        },
        [this](ExportPreview preview) { present(std::move(preview)); });
}

void ExportDialog::presentAdaptation() {
    const AdaptPreview& adapting = m_preview.adapting;
    m_adapt->present(adapting);
    m_refusal->present(adapting, m_adapt->adaptation());
    m_changes->setCode(m_preview.changes, true);
    // The tab stays while a value is half typed.
    const bool hasChanges = !m_preview.changes.text.isEmpty();
    const bool showsChanges = m_tabs->isTabVisible(ChangesTab);
    m_tabs->setTabVisible(ChangesTab, hasChanges || (showsChanges && adapting.refusal));
    if (hasChanges && !showsChanges && m_tabs->currentIndex() == CodeTab)
        m_tabs->setCurrentIndex(ChangesTab);
    m_tabs->setTabVisible(MemoryTab, !adapting.memory.empty());
    m_memory->rebuild(
        [&] {
            if (adapting.refusal && !adapting.adapted)
                m_memory->section({})->addLayout(remark("info", Tone::Accent, say("This is the source's own layout.")));
            for (const SpaceMap& map : adapting.memory)
                addSpace(*m_memory, *adapting.anatomy->function, map, {});
        },
        true);
}

void ExportDialog::presentDryRun() {
    const AdaptPreview& adapting = m_preview.adapting;
    m_run->present(adapting.trial, say("The kernel cannot be rewritten with these changes."));
    m_tabs->setTabVisible(RunTab, adapting.anatomy != nullptr);
    m_verdictBar->setVisible(adapting.anatomy != nullptr && m_tabs->currentIndex() != RunTab);
    m_tabs->setTabVisible(RanTab, m_tabs->currentIndex() == RanTab && adapting.trial.kernel != nullptr);
    if (m_tabs->isTabVisible(RanTab))
        m_ran->setCode(m_preview.ran, true);
}

/// A dry run counts the lines of the whole adapted file, which are not those of the export.
void ExportDialog::showLine(int line) {
    m_ran->setCode(m_preview.ran);
    m_tabs->setTabVisible(RanTab, true);
    m_tabs->setCurrentIndex(RanTab);
    m_ran->goToLine(line);
}

void ExportDialog::presentFile() {
    m_code->setCode(m_preview.files.empty() ? CodeText() : m_preview.files.at(m_file->currentIndex()).code, true);
}

void ExportDialog::present(ExportPreview preview) {
    m_preview = std::move(preview);
    restyle(m_name, "invalid", m_preview.onlyNameIsWrong && !m_scaffold->options());
    if (m_preview.plan && !m_name->isEnabled()) {
        const QSignalBlocker notTyped(m_name);
        m_name->setText(qs(m_preview.plan->name));
    }
    if (!m_preview.onlyNameIsWrong)
        m_briefing->present(m_sample, m_chooser->kernel(), m_preview);
    presentAdaptation();
    presentDryRun();
    const int shown = m_file->currentIndex();
    m_file->clear();
    for (const ExportPreview::File& file : m_preview.files)
        m_file->addItem(file.name);
    m_file->setCurrentIndex(shown > 0 && shown < m_file->count() ? shown : 0);
    m_file->setVisible(m_file->count() > 1);
    presentFile();
    m_tabs->setTabVisible(DiffTab, !m_preview.diff.text.isEmpty());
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
    const auto& writes = m_preview.writes;
    const std::string replaced = boost::join(m_preview.replacedPaths(), "`, `");
    Strings kept;
    for (const ExportWrite& write : writes.value_or(std::vector<ExportWrite>())) {
        if (!write.kept.empty())
            kept.push_back(write.kept);
    }
    if (m_preview.adapting.refusal)
        tell(say("The kernel cannot be exported with these changes."), Ink::Bad);
    else if (!m_preview.plan)
        tell(qs(m_preview.plan.error().message()), Ink::Bad);
    else if (m_workspace->folder().isEmpty())
        tell(say("Choose a workspace, or copy the export."), Ink::Muted);
    else if (!writes)
        tell(qs(writes.error().message()), Ink::Bad);
    else if (!kept.empty())
        tell(qs(boost::join(kept, " ")), Ink::Warning);
    else if (m_preview.changesNothing())
        tell(say("`{}` already holds this export.", writes->front().path), Ink::Good);
    else if (!replaced.empty())
        tell(m_confirming ? say("Replace `{}`? The lines in red will be lost.", replaced)
                          : say("`{}` already exists.", replaced),
             Ink::Warning);
    else if (writes->size() > 1)
        tell(say("Writes {} files into `{}`", writes->size(), fs::path(writes->front().path).parent_path().string()),
             Ink::Muted);
    else
        tell(say("Writes `{}`", writes->front().path), Ink::Muted);
    m_copy->setEnabled(m_preview.plan.has_value());
    m_export->setEnabled(writes && !m_preview.changesNothing());
    m_export->setText(replaced.empty() ? say("Export") : say("Review the changes…"));
    m_export->setVisible(!m_confirming);
    m_replace->setVisible(m_confirming);
}

void ExportDialog::proceed() {
    if (m_planning.isRunning()) {
        m_proceedWhenPlanned = true;
    } else if (m_preview.replacedPaths().empty()) {
        write();
    } else {
        m_confirming = true;
        m_tabs->setCurrentIndex(DiffTab);
        m_cancel->setFocus();
        armAfterDoubleClick(m_replace);
        presentOutcome();
    }
}

void ExportDialog::write() {
    if (m_writing.isRunning())
        return;
    m_writing.start(
        [planned = *m_preview.writes](Progress&) { return applyWrites(planned, Overwrite::Confirmed); },
        [this, path = qs(m_preview.writes->front().path), folder = m_workspace->folder()](const Result<void>& result) {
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
