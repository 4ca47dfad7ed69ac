#include "ui/shell/palette.h"

#include "core/read/shelf_search.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QApplication>
#include <QFrame>
#include <QKeyEvent>
#include <QMenu>
#include <QMenuBar>
#include <QRegularExpression>

#include <array>

namespace kshelf::ui {
namespace {

void collectCommands(const QWidget* menu, std::vector<QAction*>& commands) {
    for (QAction* action : menu->actions()) {
        if (action->menu() != nullptr)
            collectCommands(action->menu(), commands);
        else if (action->isEnabled() && !action->isSeparator())
            commands.push_back(action);
    }
}

std::string titleOf(const QAction* command) {
    static const QRegularExpression mnemonic(R"(\(&\w\)|&(?!&))");
    const auto* menu = qobject_cast<QMenu*>(command->parent());
    const bool nested = menu != nullptr && qobject_cast<QMenu*>(menu->parent()) != nullptr;
    return QString(nested ? menu->title() + ": " + command->text() : command->text()).remove(mnemonic).toStdString();
}

} // namespace

Palette::Palette(QWidget* window)
    : QObject(window), m_window(window), m_field(new SearchField("palette", "search", say("Search everything"))),
      m_list(new ItemList("paletteResults", say("Search results"))), m_empty(new EmptyState("search", "nothingFound")),
      m_cutShort(new QWidget), m_popup(panel("popup", column({m_list, m_empty, m_cutShort}, 0, {1, 7, 1, 7}))) {
    const QString advice = say("These are the best {} results. Add a word to narrow the search.", usualResultCount);
    m_cutShort->setObjectName("resultsCutShort");
    m_cutShort->setLayout(row({new TextBlock(advice, Face::Small, Ink::Muted)}, 0, {14, 7, 14, 0}));
    m_field->setPlaceholderText(
        say("Search kernels, pages and commands ({})", QKeySequence("Ctrl+K").toString(QKeySequence::NativeText)));
    m_field->setMaximumWidth(620);
    m_field->steer(m_list);
    m_field->installEventFilter(this);
    m_window->installEventFilter(this);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_popup->setFocusPolicy(Qt::ClickFocus);
    m_popup->setFocusProxy(m_field);
    m_popup->setParent(window);
    m_popup->hide();
    connect(m_field, &QLineEdit::textEdited, this, &Palette::refresh);
    connect(m_field, &QLineEdit::returnPressed, this, [this] {
        m_openWhenFound = m_job.isRunning() || m_texts.empty();
        if (!m_openWhenFound)
            m_list->openCurrent();
    });
}

void Palette::setTexts(Texts texts) {
    if (texts == m_texts)
        return;
    m_texts = std::move(texts);
    if (m_popup->isVisible())
        refresh();
}

void Palette::begin() {
    if (!m_field->hasFocus())
        m_focusBefore = QApplication::focusWidget();
    m_field->setFocus();
    m_field->selectAll();
    refresh();
}

void Palette::end() {
    m_job.cancel();
    m_openWhenFound = false;
    m_popup->hide();
    m_field->clear();
    if (m_focusBefore && m_field->hasFocus())
        m_focusBefore->setFocus();
}

void Palette::refresh() {
    if (m_texts.empty()) {
        m_job.cancel();
        return present({});
    }
    m_job.start(
        [texts = m_texts, text = m_field->text().toStdString()](Progress&) {
            std::vector<SearchedShelf> shelves;
            for (const auto& [name, corpus] : texts)
                shelves.push_back({name, &corpus->index()});
            return search(shelves, text, usualResultCount);
        },
        [this](const SearchResults& results) {
            present(results);
            if (std::exchange(m_openWhenFound, false))
                m_list->openCurrent();
        });
    m_job.awaitBriefly();
}

void Palette::present(const SearchResults& results) {
    const SearchQuery query(m_field->text().toStdString(), {});
    std::multimap<int, ListItem, std::greater<>> ranked;
    for (const SearchResult& result : results.best)
        ranked.emplace(result.score, itemOf(result));
    std::vector<QAction*> commands;
    collectCommands(m_window->findChild<QMenuBar*>(), commands);
    for (QAction* command : commands) {
        if (const int score = query.scoreTitle(titleOf(command)); score > 0 || query.isEmpty())
            ranked.emplace(score, itemOf(command, query));
    }
    std::vector<ListItem> items;
    for (auto& entry : ranked)
        items.push_back(std::move(entry.second));
    m_empty->explain(!m_texts.empty() ? say("Nothing was found") : say("The pages are still being read"),
                     say("Try fewer words, a call such as `pl.matmul`, or a Chinese term."));
    m_empty->setVisible(items.empty());
    m_cutShort->setVisible(results.isCutShort);
    m_list->setVisible(!items.empty());
    m_list->setItems(std::move(items));
    m_list->moveTo(0);
    place();
    m_popup->show();
    m_popup->raise();
}

ListItem Palette::itemOf(const SearchResult& result) {
    constexpr std::array icons{"kernel", "page", "task", "heading", "text"};
    ListItem item{
        .title = result.title, .detail = result.snippet, .icon = icons.at(static_cast<std::size_t>(result.kind))};
    const bool isKernel = result.kind == SearchResult::Kind::Kernel;
    if (isKernel)
        item.mark = markOf(result.state);
    item.note = qs(isKernel ? result.shelf
                            : placeOf(onShelf(result.shelf, result.path),
                                      result.kind == SearchResult::Kind::Text ? result.line : 0));
    Place opens = result.opens;
    opens.path = onShelf(result.shelf, opens.path);
    item.open = [this, place = std::move(opens), kernel = result.kernel, isSample = result.isSample] {
        end();
        emit isSample ? sampleRequested(place.path, kernel, place.line) : placeRequested(place);
    };
    return item;
}

ListItem Palette::itemOf(QAction* command, const SearchQuery& query) {
    const std::string title = titleOf(command);
    return {.title = marked(title, query.spellingsIn(title)),
            .icon = "command",
            .note = command->shortcut().toString(QKeySequence::NativeText),
            .open = [this, action = QPointer<QAction>(command)] {
                end();
                if (action)
                    action->trigger();
            }};
}

void Palette::place() {
    int height = m_list->items().empty() ? 170 : 14;
    for (int row = 0; row < static_cast<int>(m_list->items().size()); ++row)
        height += m_list->sizeHintForRow(row);
    const int width = std::min(760, m_window->width() - 24);
    const QPoint below = m_field->mapTo(m_window, QPoint(m_field->width() / 2, m_field->height() + 4));
    m_popup->setGeometry(std::clamp(below.x() - width / 2, 12, m_window->width() - 12 - width), below.y(), width,
                         std::min({height, 520, m_window->height() - below.y() - 40}));
}

bool Palette::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_window) {
        if (event->type() == QEvent::Resize && m_popup->isVisible())
            place();
        return false;
    }
    if (event->type() == QEvent::FocusOut) {
        m_job.cancel();
        m_popup->hide();
    }
    if (event->type() == QEvent::MouseButtonPress)
        refresh();
    const bool escape = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape;
    if (escape)
        end();
    return escape;
}

} // namespace kshelf::ui
