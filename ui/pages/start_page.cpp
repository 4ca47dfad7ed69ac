#include "ui/pages/start_page.h"

#include "core/kb/layout.h"
#include "core/select/selection.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/search_field.h"
#include "ui/widgets/text_block.h"

namespace kshelf::ui {

StartPage::StartPage()
    : m_words(new SearchField("taskWords", "search", say("Search the tasks"))),
      m_tasks(new ItemList("tasks", say("Tasks"))), m_empty(new EmptyState("task", "noTasks")),
      m_summary(new ItemList("shelfSummary", say("In this knowledge base"))) {
    m_words->setPlaceholderText(say("Describe your task, in English or Chinese"));
    m_words->steer(m_tasks);
    m_tasks->hide();
    m_empty->explain(say("Reading the pages…"), {});
    QFrame* summary = panel("side", column({m_summary}, 0, {0, 6, 0, 0}));
    summary->setProperty("edge", "left");
    summary->setFixedWidth(264);
    QVBoxLayout* tasks =
        column({column({new TextBlock(say("What do you want to do?"), Face::Title), m_words}, 12, {14, 0, 14, 0})}, 10,
               {16, 24, 16, 0});
    tasks->addWidget(m_tasks, 1);
    tasks->addWidget(m_empty, 1);
    setLayout(row({panel("page", tasks), summary}, 0));
    setFocusProxy(m_words);
    connect(m_words, &QLineEdit::textChanged, this, [this] { findTasks(false); });
    connect(m_words, &QLineEdit::returnPressed, m_tasks, &ItemList::openCurrent);
}

void StartPage::present(CorpusPtr corpus) {
    m_corpus = std::move(corpus);
    presentSummary();
    findTasks(true);
}

void StartPage::findTasks(bool keepPosition) {
    if (m_corpus)
        m_job.start(
            [corpus = m_corpus, words = m_words->text().toStdString()](Progress&) { return tasksFor(*corpus, words); },
            [this, keepPosition](const std::vector<TaskMatch>& tasks) { presentTasks(tasks, keepPosition); });
}

void StartPage::presentTasks(const std::vector<TaskMatch>& tasks, bool keepPosition) {
    std::vector<ListItem> items;
    for (const TaskMatch& match : tasks) {
        for (const TaskMatch::Reference& reference : match.references) {
            ListItem item = &reference == &match.references.front()
                                ? ListItem{match.task, match.referenceText, "task", Tone::Accent, qs(match.skill)}
                                : ListItem{.title = {reference.text}, .icon = "page", .indent = 2};
            item.open = [this, place = reference.place] { emit placeRequested(place); };
            items.push_back(std::move(item));
        }
    }
    m_tasks->setItems(std::move(items), keepPosition);
    if (!m_words->text().isEmpty() && !keepPosition)
        m_tasks->moveTo(0);
    m_tasks->setVisible(!tasks.empty());
    m_empty->setVisible(tasks.empty());
    if (m_corpus->snapshot().tasks().empty())
        m_empty->explain(say("There are no router tasks"),
                         say("They are the rows of `{}`. Pick a page from the files instead.", layout::router));
    else
        m_empty->explain(say("No task fits"), say("Try another word, or search all pages with Ctrl+K."));
}

void StartPage::presentSummary() {
    const Snapshot& snapshot = m_corpus->snapshot();
    std::vector<ListItem> items{listHeading(phrase("Samples"))};
    for (const FacetValue& counted : facetValues(m_corpus->catalogue(), {}, Facet::State)) {
        const Mark mark = markOf(stateNamed(counted.value).value_or(State::Unindexed));
        if (counted.count > 0)
            items.push_back({.title = {mark.word.toStdString()},
                             .icon = mark.icon,
                             .tone = mark.tone,
                             .note = QString::number(counted.count),
                             .open = [this, name = qs(counted.value)] { emit queryRequested("state:" + name); }});
    }
    const auto add = [&](const Mark& mark, std::size_t count, const char* path) {
        items.push_back({.title = {mark.word.toStdString()},
                         .icon = mark.icon,
                         .tone = mark.tone,
                         .note = QString::number(count),
                         .open = [this, path] { emit placeRequested({path}); }});
    };
    items.push_back(listHeading(phrase("Patterns")));
    for (const PatternLevel level : {PatternLevel::Validated, PatternLevel::Partial, PatternLevel::Conceptual})
        add(markOf(level), snapshot.patternCount(level), layout::patternIndex);
    items.push_back(listHeading(phrase("Contents")));
    add({say("Pages"), Tone::Neutral, "page"}, m_corpus->pageCount(), ".");
    add({say("Router tasks"), Tone::Neutral, "task"}, snapshot.tasks().size(), layout::router);
    add({say("Topologies"), Tone::Neutral, "kernel"}, snapshot.map().topologies.size(), layout::topologyMap);
    add({say("Validation records"), Tone::Neutral, "review"}, snapshot.records().size(), layout::validationRecords);
    m_summary->setItems(std::move(items), true);
}

} // namespace kshelf::ui
