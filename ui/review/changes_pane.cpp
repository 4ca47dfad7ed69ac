#include "ui/review/changes_pane.h"

#include "core/base/paths.h"
#include "core/review/changes/base_tree.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {

struct ChangesPane::Entry {
    ListItem item;
    std::string title;
    std::string text;
    SourcePtr file; ///< Today's; null if there is none.
    int line = 0;
    std::string diff; ///< Shown instead of the file.
};

struct ChangesPane::Comparison {
    Strings candidates;
    std::string base;
    Result<Changes> changes;
    std::vector<Entry> entries;
};

namespace {

using Part = CodeChange::Part;

std::string nameOf(const std::string& path) {
    return fs::path(path).filename().string();
}

Mark markOfChange(const StateChange& change) {
    if (const auto state = stateNamed(change.after); state && change.of != StateChange::Of::Pattern)
        return ui::markOf(*state);
    for (const PatternLevel level : {PatternLevel::Validated, PatternLevel::Partial, PatternLevel::Conceptual}) {
        if (change.after == patternLevelName(level))
            return ui::markOf(level);
    }
    return {say("Removed"), Tone::Neutral, "minus"};
}

} // namespace

std::vector<ChangesPane::Entry> ChangesPane::entriesOf(const Changes& changes, const Snapshot& snapshot) {
    std::vector<Entry> entries;
    std::string heading;
    const auto add = [&](const std::string& title, Entry entry) {
        if (std::exchange(heading, title) != title)
            entries.push_back({listHeading(title)});
        entries.push_back(std::move(entry));
    };
    const auto fileAt = [&](const std::string& path) { return snapshot.has(path) ? snapshot.file(path) : nullptr; };
    for (const Finding& each : changes.newFindings)
        add(phrase("New findings"), {{.title = {each.rule},
                                      .detail = {placeOf(nameOf(each.path), each.line)},
                                      .mark = ui::markOf(each.severity)},
                                     placeOf(each.path, each.line),
                                     each.message + '\n' + each.remedy,
                                     sourceOf(snapshot, each),
                                     each.line});
    for (const StateChange& each : changes.states)
        add(phrase("States that moved"),
            {{.title = {nameOf(each.subject())}, .detail = {each.describe()}, .mark = markOfChange(each)},
             each.subject(),
             each.describe() + '\n' + each.why,
             fileAt(each.path)});
    for (const Part part : {Part::Kernel, Part::Driver, Part::Unsplit, Part::Record}) {
        for (const CodeChange& each : changes.code) {
            const std::string what =
                each.describe() +
                (part != Part::Kernel || each.kernels.empty() ? "" : ": " + boost::join(each.kernels, ", "));
            if (each.diffs.contains(part))
                add(partTitle(part), {{.title = {nameOf(each.path)}, .detail = {what}},
                                      each.path,
                                      what,
                                      fileAt(each.path),
                                      0,
                                      each.diffs.at(part)});
        }
    }
    for (const CodeChange& each : changes.code) {
        if (each.diffs.empty())
            add(phrase("Other files"), {{.title = {nameOf(each.path)}, .detail = {each.describe()}},
                                        each.path,
                                        each.describe(),
                                        fileAt(each.path)});
    }
    for (const CoverageChange& each : changes.coverage) {
        const Mark mark = each.isGain ? Mark{say("Gained"), Tone::Good, "plus"} : Mark{say("Lost"), Tone::Bad, "minus"};
        add(phrase("Coverage gained and lost"), {{.title = {nameOf(each.subject)}, .detail = {each.text}, .mark = mark},
                                                 each.subject,
                                                 each.text,
                                                 fileAt(each.path)});
    }
    return entries;
}

ChangesPane::ChangesPane()
    : m_picker(choice("basePicker", say("Base"))), m_summary(new TextBlock({}, Face::Body, Ink::Muted)),
      m_pages(new QStackedWidget), m_empty(new EmptyState("compare", "noChanges")),
      m_list(new ItemList("changeList", say("Changes"))), m_title(new TextBlock({}, Face::Strong)),
      m_text(new TextBlock({}, Face::Body, Ink::Muted)), m_open(button(say("Open"), "openChange")),
      m_code(new CodeView("changeCode", say("Changes"))) {
    setObjectName("changesPane");
    m_summary->setObjectName("changesSummary");
    m_picker->setEditable(true);
    m_picker->setInsertPolicy(QComboBox::NoInsert);
    m_picker->setCompleter(nullptr); // it would turn a typed `main` into `main-old`
    m_picker->setFixedWidth(240);
    m_picker->lineEdit()->setPlaceholderText(say("A branch, tag or commit"));
    QHBoxLayout* bar = row({column({stretch, caption(say("Base")), stretch}), m_picker}, 12, {20, 10, 20, 10});
    bar->addLayout(column({stretch, m_summary, stretch}), 1);
    QHBoxLayout* heading = row({}, 16, {20, 14, 20, 12});
    heading->addLayout(column({m_title, m_text}, 4), 1);
    heading->addWidget(m_open, 0, Qt::AlignTop);
    QVBoxLayout* detail = column({panel("bar", heading)});
    detail->addWidget(m_code, 1);
    m_pages->addWidget(panel("page", column({m_empty})));
    m_pages->addWidget(
        splitter({panel("page", column({m_list}, 0, {0, 6, 0, 0})), panel("page", detail)}, {400, 740}, 1));
    QVBoxLayout* whole = column({panel("bar", bar)});
    whole->addWidget(m_pages, 1);
    setLayout(whole);
    m_empty->explain(say("Checking…"), {});

    const auto pick = [this] { setBase(m_picker->currentText().trimmed()); };
    connect(m_picker, &QComboBox::activated, this, pick);
    connect(m_picker->lineEdit(), &QLineEdit::returnPressed, this, pick);
    connect(m_list, &ItemList::moved, this, &ChangesPane::presentEntry);
    connect(m_open, &QPushButton::clicked, this, [this] {
        if (const Entry* entry = currentEntry(); entry != nullptr && entry->file)
            emit opened(entry->file->path(), entry->line);
    });
}

void ChangesPane::present(CataloguePtr catalogue, Outcomes outcomes, CheckOptions options) {
    m_catalogue = std::move(catalogue);
    m_outcomes = std::move(outcomes);
    m_options = std::move(options);
    compare();
}

void ChangesPane::setBase(const QString& ref) {
    m_base = ref;
    m_comparedBase.clear();
    compare();
}

// A fetch or a rebase moves the base without changing a file.
void ChangesPane::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    compare();
}

void ChangesPane::compare() {
    m_comparing.cancel();
    if (!isVisible() || !m_catalogue)
        return;
    m_summary->setText(say("Comparing…"));
    m_comparing.start(
        [catalogue = m_catalogue, outcomes = m_outcomes, options = m_options,
         chosen = m_base.toStdString()](Progress& progress) {
            const auto candidates = baseCandidates(*catalogue->snapshot);
            if (!candidates)
                return Comparison{.base = chosen, .changes = Failure(candidates.error())};
            const std::string base = chosen.empty() ? candidates->front() : chosen;
            Comparison comparison{*candidates, base, changesSince(base, *catalogue, outcomes, options, &progress)};
            if (comparison.changes)
                comparison.entries = entriesOf(*comparison.changes, *catalogue->snapshot);
            return comparison;
        },
        [this](Comparison comparison) { presentComparison(std::move(comparison)); });
}

void ChangesPane::presentComparison(Comparison comparison) {
    const bool isTyping = m_picker->lineEdit()->isModified() && m_picker->currentText().trimmed() != m_base;
    if (!isTyping) {
        m_picker->clear();
        for (const std::string& name : comparison.candidates)
            m_picker->addItem(qs(name));
        m_picker->setCurrentIndex(m_picker->findText(qs(comparison.base)));
        m_picker->setEditText(qs(comparison.base));
    }
    m_picker->setEnabled(!comparison.candidates.empty());
    const auto& changes = comparison.changes;
    m_comparedBase = changes ? comparison.base : std::string();
    m_summary->setText(changes
                           ? say("Since {}. {}", changes->describeBase(), changes->isQuiet() ? "" : changes->summary())
                           : QString());
    m_empty->explain(changes ? say("The evidence has not changed") : say("Nothing was compared"),
                     qs(changes ? changes->summary() : changes.error().message()));
    const Entry* shown = currentEntry();
    const int row = m_list->currentIndex().row();
    const bool stays =
        shown != nullptr && row < std::ssize(comparison.entries) && comparison.entries[row].title == shown->title;
    std::vector<ListItem> items;
    items.reserve(comparison.entries.size());
    for (const Entry& entry : comparison.entries)
        items.push_back(entry.item);
    m_entries = std::make_shared<const std::vector<Entry>>(std::move(comparison.entries));
    m_pages->setCurrentIndex(items.empty() ? 0 : 1);
    m_list->setItems(std::move(items), stays);
    m_list->moveTo(stays ? row : 0);
    presentEntry();
}

const ChangesPane::Entry* ChangesPane::currentEntry() const {
    const int row = m_list->currentIndex().row();
    return m_entries && row >= 0 && row < std::ssize(*m_entries) ? &(*m_entries)[row] : nullptr;
}

void ChangesPane::presentEntry() {
    const Entry* entry = currentEntry();
    if (entry == nullptr)
        return;
    m_title->setText(qs(printable(entry->title)));
    m_text->setText(qs(printable(trim(entry->text))));
    m_open->setVisible(entry->file != nullptr);
    m_highlighting.start(
        [file = entry->file, diff = entry->diff](Progress&) {
            return !diff.empty() ? CodeText::diff(diff) : file ? CodeText::of(file->path(), file->text()) : CodeText();
        },
        [this, line = entry->line](CodeText code) {
            if (line > 0 && line <= std::ssize(code.lines))
                code.lines[line - 1].shade = CodeText::Shade::Error;
            m_code->setCode(std::move(code));
            if (line > 0)
                m_code->goToLine(line);
        });
}

} // namespace kshelf::ui
