#include "ui/workspace/operator_summary.h"

#include "core/base/paths.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/workspace/standing.h"

#include <QGridLayout>

namespace kshelf::ui {
namespace {

constexpr int tallestSummary = 230;

Mark stateMark(Tone tone, const std::string& words) {
    const char* shape = tone == Tone::Good      ? "check"
                        : tone == Tone::Bad     ? "error"
                        : tone == Tone::Warning ? "warning"
                                                : "minus";
    return {qs(words), tone, shape};
}

Tone auditTone(const OperatorStatus& op) {
    const Findings audited = op.auditFindings();
    if (countOf(audited, Severity::Error) > 0)
        return Tone::Bad;
    if (countOf(audited, Severity::Warning) > 0)
        return Tone::Warning;
    return op.wrappers.empty() ? Tone::Neutral : Tone::Good;
}

} // namespace

/// Rows of a part's name, its state in words and something to do.
class OperatorSummary::Parts final : public QGridLayout {
public:
    Parts() {
        setHorizontalSpacing(10);
        setVerticalSpacing(6);
        setColumnStretch(1, 1);
    }

    void add(const QString& part, const Mark& state, QPushButton* action = nullptr) {
        auto* name = new TextBlock(part, Face::Body, Ink::Muted);
        name->setMinimumWidth(name->sizeHint().width());
        addWidget(name, m_line, 0);
        addLayout(remark(state.icon, state.tone, state.word), m_line, 1, 1, action != nullptr ? 1 : 2);
        if (action != nullptr) {
            action->setStyleSheet("padding: 0 2px; min-height: 0");
            addWidget(action, m_line, 2, Qt::AlignRight | Qt::AlignTop);
        }
        ++m_line;
    }

private:
    int m_line = 0;
};

OperatorSummary::OperatorSummary() : Sheet({14, 10, 10, 10}) {
    setObjectName("operatorSummary");
    setAccessibleName(say("Overview"));
}

void OperatorSummary::present(const OperatorStatus& op, const TestRun* run) {
    const auto fill = [&] {
        auto* parts = new Parts;
        addExports(op, *parts);
        parts->add(say("Audit"), stateMark(auditTone(op), op.describeAudit()));
        if (!op.files.empty())
            parts->add(say("TODOs"), stateMark(op.openTodos() > 0 ? Tone::Warning : Tone::Good, op.describeTodos()));
        parts->add(say("Tests"), testsMark(op, run));
        addSelections(op, *parts);
        section({})->addLayout(parts);
    };
    rebuild(fill, true);
    fitHeight();
}

void OperatorSummary::addExports(const OperatorStatus& op, Parts& parts) {
    using Source = ExportStatus::Source;
    for (const ExportStatus& each : op.exports) {
        QPushButton* source = button(say("Source"), "showSource", "link");
        source->setEnabled(each.source == Source::Unchanged || each.source == Source::Changed);
        connect(source, &QPushButton::clicked, this,
                [this, id = each.sourceId, kernel = each.origin.kernel] { emit sampleRequested(id, kernel, 0); });
        const bool hasMoved = each.source == Source::Changed || each.source == Source::Gone;
        const Tone tone = hasMoved ? Tone::Warning : each.source == Source::Unchanged ? Tone::Good : Tone::Neutral;
        const std::string file = fs::path(each.path).filename().string();
        parts.add(say("Export"),
                  stateMark(tone, op.exports.size() > 1 ? phrase("{}: {}", file, each.describe()) : each.describe()),
                  source);
    }
}

void OperatorSummary::addSelections(const OperatorStatus& op, Parts& parts) {
    for (const SelectionStatus& each : op.selections) {
        QPushButton* revising = button(say("Revise"), "reviseSelection", "link");
        connect(revising, &QPushButton::clicked, this, [this, path = each.path] { emit selectionRequested(path); });
        const Tone judged = each.valid && each.complete && each.fresh ? Tone::Good : Tone::Bad;
        const std::string folder = fs::path(each.path).parent_path().filename().string();
        parts.add(say("Selection"),
                  stateMark(each.checked ? judged : Tone::Neutral,
                            op.selections.size() > 1 ? phrase("{}: {}", folder, each.describe()) : each.describe()),
                  revising);
        const Tone written = !each.usageHolds ? Tone::Bad : each.checked ? Tone::Good : Tone::Neutral;
        parts.add(say("Usage"), stateMark(each.usagePath.empty() ? Tone::Neutral : written, each.describeUsage()));
    }
    if (op.selections.empty() && !op.name.empty())
        parts.add(say("Selection"), stateMark(Tone::Neutral, phrase("not written yet")));
}

void OperatorSummary::resizeEvent(QResizeEvent* event) {
    Sheet::resizeEvent(event);
    fitHeight();
}

void OperatorSummary::fitHeight() {
    if (widget() != nullptr)
        setFixedHeight(std::clamp(widget()->heightForWidth(width()), 0, tallestSummary));
}

} // namespace kshelf::ui
