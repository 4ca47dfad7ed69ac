#include "ui/inspect/code_pane.h"

#include "core/deliver/export_plan.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {
namespace {

using Shade = CodeText::Shade;

struct ShadedSource {
    CodeText code;
    QString legend;
    bool exportable = false;
};

void shade(CodeText& code, const ExportPlan& plan, const LineIndex& lines) {
    for (int line = 1; line <= lines.count(); ++line)
        code.lines[line - 1].shade = plan.takenLines[line] ? Shade::Taken : Shade::Left;
    // A gap between two taken lines would otherwise stripe the view.
    for (int line = 2, lastCode = 1; line <= lines.count(); ++line) {
        if (trim(lines.text(line)).empty())
            continue;
        for (int blank = lastCode + 1; blank < line && plan.takenLines[lastCode] && plan.takenLines[line]; ++blank)
            code.lines[blank - 1].shade = Shade::Taken;
        lastCode = line;
    }
    for (const LeftOut& item : plan.leftOut) {
        for (int line = item.lines.first; line <= item.lines.last; ++line) {
            if (!plan.takenLines[line])
                code.lines[line - 1].label = qs(item.why);
        }
    }
}

ShadedSource shadedSource(const Sample& sample, const Kernel* kernel) {
    ShadedSource result{CodeText::of(sample.path(), sample.source->text())};
    if (kernel == nullptr) {
        const Error* problem = sample.problem();
        result.legend = problem != nullptr ? qs(problem->message())
                        : sample.analysed  ? say("This file holds no kernel to export.")
                                           : say("Reading…");
        return result;
    }
    result.code.openingLine = kernel->line;
    const auto plan = planExport(sample, *kernel);
    if (!plan) {
        result.legend = qs(plan.error().message());
        return result;
    }
    const LineIndex lines(sample.source->text());
    shade(result.code, *plan, lines);
    result.exportable = true;
    result.legend = say("An export takes the {} lines marked in blue, of {}. Grey lines stay behind.",
                        std::count_if(result.code.lines.begin(), result.code.lines.end(),
                                      [](const auto& line) { return line.shade == Shade::Taken; }),
                        lines.count());
    return result;
}

ShadedSource ownSource(const Sample& file, const Kernel* kernel, const Findings& findings) {
    ShadedSource result{CodeText::of(file.path(), file.source->text())};
    result.code.openingLine = kernel != nullptr ? kernel->line : 0;
    for (const Finding& finding : findings) {
        if (finding.severity != Severity::Note && finding.path == file.path() && finding.line > 0 &&
            finding.line <= std::ssize(result.code.lines))
            result.code.lines[finding.line - 1].shade =
                finding.severity == Severity::Error ? Shade::Error : Shade::Warning;
    }
    return result;
}

} // namespace

CodePane::CodePane()
    : m_legend(new TextBlock({}, Face::Small, Ink::Muted)), m_code(new CodeView("sourceCode", say("Source code"))),
      m_empty(new EmptyState("kernel", "noCode")) {
    m_legend->setObjectName("codeLegend");
    QVBoxLayout* body = column({panel("bar", row({m_legend}, 0, {20, 7, 12, 5}))});
    body->addWidget(m_code, 1);
    addWidget(panel("page", body));
    addWidget(m_empty);
}

void CodePane::markAsUsersCode(Findings findings) {
    m_findings = std::move(findings);
    m_legend->parentWidget()->hide();
}

void CodePane::present(const Sample& sample, const Kernel* kernel, bool keepPosition, int line) {
    if (const Error* problem = sample.source->problem()) {
        m_job.cancel();
        m_empty->explain(say("The source cannot be shown"), qs(problem->message()));
        setCurrentWidget(m_empty);
        return;
    }
    // A call that overtakes an earlier one must not undo the move which that one asked for.
    m_keepPosition = keepPosition && (m_keepPosition || !m_job.isRunning());
    m_line = line > 0 || !keepPosition || !m_job.isRunning() ? line : m_line;
    m_job.start(
        [sample, kernel, findings = m_findings](Progress&) {
            return findings ? ownSource(sample, kernel, *findings) : shadedSource(sample, kernel);
        },
        [this](ShadedSource source) {
            m_legend->setText(source.legend);
            m_legend->setInk(source.exportable ? Ink::Muted : Ink::Warning);
            const bool isOtherKernel =
                source.code.openingLine != m_code->code().openingLine && source.code.text == m_code->code().text;
            m_code->setCode(std::move(source.code), m_keepPosition && !isOtherKernel);
            setCurrentIndex(0);
            if (m_line > 0)
                m_code->goToLine(m_line);
        });
}

} // namespace kshelf::ui
