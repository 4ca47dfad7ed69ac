#include "ui/workspace/operator_pane.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/source_file.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/finding_browser.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace kshelf::ui {

namespace {

constexpr int diffTab = 1;

/// Rows of a part's name, its state in words, its file and something to do.
class PartGrid final : public QGridLayout {
public:
    PartGrid() {
        setHorizontalSpacing(16);
        setVerticalSpacing(4);
        setColumnStretch(1, 1);
        setColumnStretch(2, 1);
    }

    void add(const QString& part, Tone tone, const QString& state, const std::string& path,
             QLayout* actions = nullptr) {
        const char* shape = tone == Tone::Good      ? "check"
                            : tone == Tone::Bad     ? "error"
                            : tone == Tone::Warning ? "warning"
                            : tone == Tone::Accent  ? "edit"
                                                    : "minus";
        auto* name = new TextBlock(part, Face::Body, Ink::Muted);
        name->setMinimumWidth(name->sizeHint().width());
        setRowMinimumHeight(m_line, 26);
        addLayout(column({stretch, name, stretch}), m_line, 0);
        addLayout(column({stretch, remark(shape, tone, state), stretch}), m_line, 1);
        addLayout(column({stretch, new TextBlock(qs(path), Face::SmallCode, Ink::Muted), stretch}), m_line, 2);
        if (actions != nullptr)
            addLayout(actions, m_line, 3, Qt::AlignRight);
        ++m_line;
    }

private:
    int m_line = 0;
};

Tone toneOf(const ExportStatus& each) {
    using Source = ExportStatus::Source;
    if (each.source == Source::Changed || each.source == Source::Gone)
        return Tone::Warning;
    return each.edited ? Tone::Accent : each.source == Source::Unchanged ? Tone::Good : Tone::Neutral;
}

} // namespace

OperatorPane::OperatorPane()
    : m_summary(new Sheet({20, 14, 14, 4})), m_tabs(new QTabWidget),
      m_findings(new FindingBrowser("workspaceFindings")), m_diff(new CodeView("workspaceDiff", say("Changes"))) {
    m_summary->setObjectName("operatorSummary");
    m_summary->setAccessibleName(say("Overview"));
    m_tabs->setObjectName("operatorTabs");
    m_tabs->addTab(m_findings, say("Findings"));
    m_tabs->addTab(m_diff, say("Difference from today's source"));
    auto* parts = new QSplitter(Qt::Vertical);
    parts->addWidget(m_summary);
    parts->addWidget(m_tabs);
    parts->setHandleWidth(1);
    parts->setChildrenCollapsible(false);
    parts->setStretchFactor(1, 1);
    parts->setSizes({196, 440});
    setLayout(column({panel("page", column({parts}))}));
    const auto edit = [this](const Finding& finding) {
        emit editRequested(qs(joinPath(m_folder, finding.path)), finding.line);
    };
    connect(m_findings, &FindingBrowser::opened, this, edit);
    connect(m_findings, &FindingBrowser::editRequested, this, edit);
}

void OperatorPane::present(const OperatorStatus& op, const std::string& folder) {
    m_folder = folder;
    m_summary->rebuild([&] { summarise(op); }, true);
    m_findings->emptyState()->explain(
        say("The rules that ran found nothing."),
        say("They run again whenever you save. They read the code and never run it: test it on your own target."));
    m_findings->present(op.findings, [folder](const Finding& finding) {
        return std::make_shared<const SourceFile>(finding.path, readText(joinPath(folder, finding.path), finding.path));
    });
    std::string diffs;
    for (const ExportStatus& each : op.exports)
        diffs += each.diff;
    m_diff->setCode(CodeText::diff(diffs), true);
    m_tabs->setTabVisible(diffTab, !diffs.empty());
    m_tabs->setTabText(0, op.findings.empty() ? say("Findings") : say("{} ({})", say("Findings"), op.findings.size()));
}

void OperatorPane::summarise(const OperatorStatus& op) {
    const auto link = [this](const QString& text, const char* name, const std::function<void()>& run) {
        QPushButton* made = button(text, name, "link");
        connect(made, &QPushButton::clicked, this, run);
        return made;
    };
    const auto editing = [&](const std::string& path) {
        return link(say("Open in Editor"), "editPart",
                    [this, path] { emit editRequested(qs(joinPath(m_folder, path)), 1); });
    };
    auto* grid = new PartGrid;
    for (const ExportStatus& each : op.exports) {
        QPushButton* source =
            link(say("Source"), "showSource",
                 [this, id = each.sourceId, kernel = each.origin.kernel] { emit sampleRequested(id, kernel, 0); });
        source->setEnabled(each.source == ExportStatus::Source::Unchanged ||
                           each.source == ExportStatus::Source::Changed);
        grid->add(say("Export"), toneOf(each), qs(each.describe()), each.path, row({source, editing(each.path)}, 0));
    }
    for (const SelectionStatus& each : op.selections) {
        QPushButton* revising = link(say("Revise"), "reviseSelection", [this, path = each.path] {
            emit selectionRequested(qs(joinPath(m_folder, path)));
        });
        grid->add(say("Selection"),
                  !each.checked                               ? Tone::Neutral
                  : each.valid && each.complete && each.fresh ? Tone::Good
                                                              : Tone::Bad,
                  qs(each.describe()), each.path, row({revising, editing(each.path)}, 0));
        const bool written = !each.usagePath.empty();
        grid->add(say("Usage"),
                  !written          ? Tone::Neutral
                  : each.usageHolds ? Tone::Good
                                    : Tone::Bad,
                  qs(each.describeUsage()), each.usagePath, written ? row({editing(each.usagePath)}) : nullptr);
    }
    if (op.selections.empty() && !op.name.empty())
        grid->add(say("Selection"), Tone::Neutral, say("not written yet"), {});
    const Findings audited = op.auditFindings();
    grid->add(say("Audit"),
              countOf(audited, Severity::Error) > 0 ? Tone::Bad
              : !audited.empty()                    ? Tone::Warning
              : op.wrappers.empty()                 ? Tone::Neutral
                                                    : Tone::Good,
              qs(op.describeAudit()), {});
    QVBoxLayout* whole = m_summary->section({});
    whole->addWidget(new TextBlock(qs(op.title()), Face::Title));
    whole->addLayout(grid);
}

} // namespace kshelf::ui
