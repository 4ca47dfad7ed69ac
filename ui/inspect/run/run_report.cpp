#include "ui/inspect/run/run_report.h"

#include "core/anatomy/describe.h"
#include "ui/inspect/kernel_remarks.h"
#include "ui/inspect/run/output_picture.h"
#include "ui/inspect/run/run_legend.h"
#include "ui/inspect/run/timeline_view.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QGridLayout>
#include <QLocale>

#include <set>

namespace kshelf::ui {
namespace {

QString grouped(long long count) {
    return QLocale(QLocale::English).toString(count);
}

/// A line that says what is pointed at, or else how to point. Its height is fixed, so that nothing below it jumps.
template <typename Pointer>
TextBlock* readoutOf(Pointer* pointer, const QString& hint) {
    auto* readout = new TextBlock(hint, Face::Small, Ink::Muted);
    readout->setObjectName(pointer->objectName() + ":readout");
    readout->setFixedHeight(2 * readout->fontMetrics().lineSpacing() + 6);
    QObject::connect(pointer, &Pointer::pointedAt, readout, [readout, hint](const QString& description) {
        readout->setText(description.isEmpty() ? hint : description);
        readout->setInk(description.isEmpty() ? Ink::Muted : Ink::Text);
    });
    return readout;
}

Legend* legendOf(const run::SessionTensor& tensor, const run::Report& report) {
    constexpr std::size_t mostCores = 8;
    std::vector<Legend::Entry> entries;
    const auto addFlaw = [&](const QString& name, run::Flaw flaw) {
        entries.push_back({name, [flaw](QPainter& painter, const QRectF& rect) { paintFlaw(painter, rect, flaw); }});
    };
    if (tensor.output->written < tensor.output->elements)
        addFlaw(say("unwritten"), run::Flaw::Unwritten);
    if (!tensor.output->undefined.empty())
        addFlaw(say("undefined"), run::Flaw::Undefined);
    if (tensor.comparison && !tensor.comparison->wrong.empty())
        addFlaw(say("wrong"), run::Flaw::Wrong);
    std::set<std::size_t> cores;
    for (const run::Written& part : tensor.output->parts)
        cores.insert(part.core);
    for (std::size_t named = 0; const std::size_t core : cores) {
        if (named++ < mostCores)
            entries.push_back({qs(report.cores.at(core)),
                               [core](QPainter& painter, const QRectF& rect) { paintCore(painter, rect, core); }});
    }
    if (cores.size() > mostCores)
        entries.push_back({say("and {} more, in the same colours", cores.size() - mostCores), {}});
    return new Legend(std::move(entries));
}

QString accountOf(const run::SessionTensor& tensor) {
    QStringList facts{
        qs('`' + tensor.name + '`'), qs(run::nameOf(tensor.dtype)) + ' ' + qs(run::shapeText(tensor.shape)),
        say("{} of {} elements written", grouped(tensor.output->written), grouped(tensor.output->elements))};
    if (tensor.comparison)
        facts << say("largest error {}", QString::number(tensor.comparison->largestError, 'g', 3));
    return facts.join("  ·  ");
}

/// The first row is the heading. Every column but the first holds numbers.
QWidget* countTable(const char* name, const std::vector<QStringList>& rows) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    for (int line = 0; line < std::ssize(rows); ++line) {
        for (int at = 0; at < rows[line].size(); ++at) {
            auto* cell = line == 0 ? new TextBlock(rows[line][at], Face::Small, Ink::Muted)
                                   : new TextBlock(rows[line][at], Face::Code);
            cell->setFixedSize(cell->sizeHint());
            grid->addWidget(cell, line, at, at == 0 ? Qt::AlignLeft : Qt::AlignRight);
        }
    }
    grid->setRowStretch(static_cast<int>(rows.size()), 1);
    QWidget* table = card(Tone::Neutral, grid);
    table->setObjectName(name);
    return table;
}

} // namespace

RunReport::RunReport(RunResultPtr result) : m_result(std::move(result)), m_body(column({}, 14)) {
    setObjectName("runReport");
    setLayout(m_body);
    addFindings();
    addBrokenConditions();
    for (const auto& [index, map] : m_result->maps)
        addOutput(index);
    addTimeline();
    addCounts();
    if (const std::string& printed = m_result->session.report.printed; !printed.empty())
        addSection(say("The kernel printed"))->addWidget(new TextBlock(qs(trimEnd(printed)), Face::SmallCode));
}

QVBoxLayout* RunReport::addSection(const QString& title, QLayout* tools) {
    QHBoxLayout* heading = row({column({stretch, caption(title), stretch})});
    heading->setStretch(0, 1);
    if (tools != nullptr)
        heading->addLayout(tools);
    QVBoxLayout* added = column({heading}, 6);
    m_body->addLayout(added);
    return added;
}

void RunReport::addFindings() {
    const Findings& findings = m_result->session.report.findings;
    QVBoxLayout* list = findings.empty() ? nullptr : addSection(say("Findings"));
    for (std::size_t index = 0; index < findings.size(); ++index)
        list->addWidget(cardOf(index));
}

void RunReport::addBrokenConditions() {
    const auto& conditions = m_result->session.brokenConditions;
    QVBoxLayout* list = conditions.empty() ? nullptr : addSection(say("Limits that these shapes break"));
    for (const ShapeCondition& condition : conditions) {
        const QString words = qs(describeCondition(*m_result->session.function, condition));
        list->addWidget(card(Tone::Warning,
                             column({remarkAt(condition.line, remark("warning", Tone::Warning, words),
                                              [this](int line) { emit lineRequested(line); }),
                                     column({new TextBlock(qs(explainCondition(condition)), Face::Small, Ink::Muted)},
                                            0, {24, 0, 0, 0})},
                                    3)));
    }
}

QWidget* RunReport::cardOf(std::size_t index) {
    const Finding& finding = m_result->session.report.findings[index];
    const Mark mark = markOf(finding.severity);
    const LineOpener open = [this](int line) { emit lineRequested(line); };
    QVBoxLayout* whole = column({remarkAt(finding.line, remark(mark.icon, mark.tone, qs(finding.message)), open)}, 3);
    QVBoxLayout* more = column({}, 3, {24, 0, 0, 0});
    whole->addLayout(more);
    for (const RelatedPlace& other : finding.related)
        more->addLayout(remarkAt(other.range.begin.line, column({new TextBlock(qs(other.message))}), open));
    more->addWidget(new TextBlock(qs('`' + finding.rule + "`  " + finding.remedy), Face::Small, Ink::Muted));
    const auto& races = m_result->timeline.races;
    if (const auto race = std::ranges::find(races, index, &run::TimelineRace::finding); race != races.end()) {
        QPushButton* showing = button(say("Show both ends in the timeline"), "showRace", "link");
        more->addLayout(row({stretch, showing}));
        connect(showing, &QPushButton::clicked, this, [this, race] {
            m_timeline->reveal(*race);
            m_timeline->setFocus();
            emit revealRequested(m_timeline);
        });
    }
    QWidget* made = card(mark.tone, whole);
    made->setObjectName(qs("runFinding:" + finding.rule));
    return made;
}

void RunReport::addOutput(std::size_t index) {
    const run::Session& session = m_result->session;
    const run::SessionTensor& tensor = session.tensors[index];
    QPushButton* whole = button(say("Show all of it"), "showWholeOutput", "link");
    QSizePolicy keepingRoom = whole->sizePolicy();
    keepingRoom.setRetainSizeWhenHidden(true);
    whole->setSizePolicy(keepingRoom);
    whole->hide();
    QVBoxLayout* section =
        addSection(session.report.isFinished ? say("Output") : say("Output when the run stopped"), row({whole}));
    auto* picture = new OutputPicture(m_result, index);
    const bool isCoarse = std::ssize(m_result->maps.at(index).cells) < tensor.output->elements;
    section->addWidget(new TextBlock(accountOf(tensor)));
    section->addWidget(picture);
    section->addWidget(legendOf(tensor, session.report));
    section->addWidget(readoutOf(
        picture, isCoarse ? say("Each cell shows the first core that wrote in it, and the worst of its elements. "
                                "Click a part to enlarge it.")
                          : say("Point at an element to see who wrote it. Click a part to enlarge it.")));
    connect(picture, &OutputPicture::enlarged, whole, &QWidget::setVisible);
    connect(whole, &QPushButton::clicked, picture, [picture] {
        picture->setFocus();
        picture->showWhole();
    });
}

void RunReport::addTimeline() {
    if (m_result->timeline.tracks.empty())
        return;
    QHBoxLayout* tools = row({}, 0);
    const auto addZoom = [&](const char* name, const QString& text, const char* iconName, double factor) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, [this, factor] { m_timeline->zoom(factor); });
        tools->addWidget(toolButton(action, iconName));
    };
    addZoom("timelineOut", say("Zoom out"), "minus", 0.25);
    addZoom("timelineIn", say("Zoom in"), "plus", 4);
    addZoom("timelineWhole", say("Show every step"), "fit", 0);
    QVBoxLayout* section = addSection(say("Timeline"), tools);
    m_timeline = new TimelineView(m_result);
    std::vector<Legend::Entry> entries{{say("operation"), paintOperation}, {say("wait"), paintWait}};
    if (!m_result->timeline.races.empty())
        entries.push_back({say("end of a race"), paintRaceEnd});
    section->addWidget(m_timeline);
    section->addWidget(new Legend(std::move(entries)));
    section->addWidget(readoutOf(m_timeline, say("Steps show order, not time. Click an operation to go to its line. "
                                                 "Ctrl and the wheel zoom.")));
    if (const run::Report& report = m_result->session.report; report.isTraceCut)
        section->addLayout(
            remark("info", Tone::Accent,
                   say("The timeline ends after {} events. The dry run went on.", grouped(std::ssize(report.trace)))));
    connect(m_timeline, &TimelineView::lineRequested, this, &RunReport::lineRequested);
}

void RunReport::addCounts() {
    const run::Report& report = m_result->session.report;
    if (report.bytes.empty() && report.operations.empty())
        return;
    std::vector<QStringList> bytes{{say("Space"), say("Bytes read"), say("Bytes written")}};
    for (const auto& [space, traffic] : report.bytes)
        bytes.push_back({ir::spaceName(space), grouped(traffic.read), grouped(traffic.written)});
    std::vector<QStringList> operations{{say("Pipe"), say("Operations")}};
    for (const auto& [pipe, count] : report.operations)
        operations.push_back({ir::pipeName(pipe), grouped(count)});
    QHBoxLayout* tables = row({countTable("runBytes", bytes), countTable("runOperations", operations)});
    tables->setStretch(0, 5);
    tables->setStretch(1, 3);
    addSection(say("Counts, over all cores"))->addLayout(tables);
}

} // namespace kshelf::ui
