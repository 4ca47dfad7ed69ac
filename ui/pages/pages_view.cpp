#include "ui/pages/pages_view.h"

#include "ui/pages/bookmarks.h"
#include "ui/pages/file_tree.h"
#include "ui/pages/page_context.h"
#include "ui/pages/page_tabs.h"
#include "ui/pages/reader.h"
#include "ui/pages/start_page.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text_block.h"

#include <QAction>
#include <QCoreApplication>
#include <QDesktopServices>
#include <QMouseEvent>
#include <QStackedWidget>
#include <QUrl>

namespace kshelf::ui {
namespace {

constexpr const char* zoomKey = "reader/zoom";

int zoomIn(const Settings& settings, int steps = 0) {
    const int stored = settings.value(zoomKey).toInt();
    return std::clamp((stored > 0 ? stored : 100) + 10 * steps, 50, 300);
}

} // namespace

PagesView::PagesView(Settings& settings)
    : View("pagesView", say("Pages"), "pages"), m_settings(settings), m_tabs(new PageTabs), m_files(new FileTree),
      m_bookmarks(new Bookmarks(settings)), m_start(new StartPage), m_reader(new Reader), m_context(new PageContext),
      m_stack(new QStackedWidget) {
    auto* reading = splitter({m_reader, m_context}, {800, 264}, 0);
    m_stack->addWidget(m_start);
    m_stack->addWidget(reading);
    QVBoxLayout* files = column({m_bookmarks, column({caption(say("Files"))}, 0, {14, 12, 0, 4})});
    files->addWidget(m_files, 1);
    setLayout(column({splitter({panel("side", files), panel("page", column({toolBar(), m_stack}))}, {236, 1000}, 1)}));
    m_reader->setZoom(zoomIn(settings));
    addReadingCommands();
    connectParts();
    showVisit();
}

QWidget* PagesView::toolBar() {
    m_back = addCommand(Menu::Go, "back", say("&Back"), QKeySequence::Back, [this] { m_tabs->step(-1); });
    m_forward = addCommand(Menu::Go, "forward", say("F&orward"), QKeySequence::Forward, [this] { m_tabs->step(1); });
    QAction* home =
        addCommand(Menu::Go, "startPage", say("Start &Page"), QKeySequence("Alt+Home"), [this] { open({}); });
    QAction* newTab =
        addCommand(Menu::Go, "newTab", say("New &Tab"), QKeySequence("Ctrl+T"), [this] { open({}, true); });
    m_bookmark = addCommand(Menu::Go, "bookmark", say("Book&mark This Page"), QKeySequence("Ctrl+D"),
                            [this] { m_bookmarks->toggle(m_reader->page()->path); });
    m_bookmark->setCheckable(true);
    m_edit = addCommand(Menu::Go, "edit", say("Open in &Editor"), QKeySequence("F4"),
                        [this] { emit editRequested(qs(m_reader->page()->diskPath), m_topLine); });
    QAction* side = addCommand(Menu::View, "outlineShown", say("&Outline and Backlinks"), QKeySequence("F9"),
                               [this] { m_context->setVisible(m_context->isHidden()); });
    return panel("bar", row({toolButton(m_back, "back"), toolButton(m_forward, "forward"), toolButton(home, "home"),
                             m_tabs, toolButton(newTab, "plus"), stretch, toolButton(m_bookmark, "bookmark"),
                             toolButton(m_edit, "edit"), toolButton(side, "side-panel")},
                            2, {8, 0, 8, 0}));
}

void PagesView::addReadingCommands() {
    const auto turn = [this](int step) {
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + m_tabs->count() + step) % m_tabs->count());
    };
    addCommand(Menu::Go, "closeTab", say("&Close Tab"), QKeySequence("Ctrl+W"),
               [this] { m_tabs->closeTab(m_tabs->currentIndex()); });
    addCommand(Menu::Go, "nextTab", say("Next Tab"), QKeySequence("Ctrl+Tab"), [turn] { turn(1); });
    addCommand(Menu::Go, "previousTab", say("Previous Tab"), QKeySequence("Ctrl+Shift+Tab"), [turn] { turn(-1); });
    addCommand(Menu::Go, "findNext", say("Find &Next"), QKeySequence("F3"), [this] { m_reader->findNext(false); });
    addCommand(Menu::Go, "findPrevious", say("Find Pre&vious"), QKeySequence("Shift+F3"),
               [this] { m_reader->findNext(true); });
    addCommand(Menu::View, "zoomIn", say("Zoom &In"), {}, [this] {
        zoom(1);
    })->setShortcuts({QKeySequence("Ctrl+="), QKeySequence("Ctrl++")});
    addCommand(Menu::View, "zoomOut", say("Zoom O&ut"), QKeySequence::ZoomOut, [this] { zoom(-1); });
    addCommand(Menu::View, "zoomReset", say("&Actual Size"), QKeySequence("Ctrl+0"), [this] { zoom(0); });
}

void PagesView::connectParts() {
    const auto openHere = [this](const Place& place) { open(place); };
    const auto openFile = [this](const std::string& path) {
        if (m_corpus && m_corpus->catalogue().find(path) != nullptr)
            emit sampleRequested(path, {}, 0);
        else
            open({path});
    };
    connect(m_tabs, &PageTabs::visitChanged, this, &PagesView::showVisit);
    connect(m_files, &FileTree::chosen, this, openFile);
    connect(m_bookmarks, &Bookmarks::chosen, this, openFile);
    connect(m_start, &StartPage::placeRequested, this, openHere);
    connect(m_start, &StartPage::queryRequested, this, &View::queryRequested);
    connect(m_context, &PageContext::placeRequested, this, openHere);
    connect(m_context, &PageContext::queryRequested, this, &View::queryRequested);
    connect(m_reader, &Reader::linkClicked, this, &PagesView::follow);
    connect(m_reader, &Reader::linkHovered, this,
            [this](const QString& description) { description.isEmpty() ? updateControls() : setSummary(description); });
    connect(m_reader, &Reader::scrolled, this, [this](int line) {
        m_topLine = line;
        m_context->follow(line);
        if (Visit& visit = m_tabs->visit(); visit.place.path == m_reader->page()->path)
            visit = {{visit.place.path}, m_reader->position()};
    });
    // The web view's own child gets the mouse, and comes and goes.
    QCoreApplication::instance()->installEventFilter(this);
}

void PagesView::present(CataloguePtr catalogue) {
    m_files->present(catalogue->snapshot->paths());
    if (std::exchange(m_folder, catalogue->snapshot->folder()) == m_folder)
        return;
    m_corpus = nullptr;
    m_bookmarks->present(m_folder);
    m_tabs->reset({}, 0);
}

void PagesView::presentText(const CorpusPtr& corpus) {
    m_corpus = corpus;
    m_start->present(m_corpus);
    showVisit();
}

void PagesView::open(const Place& place, bool inNewTab) {
    m_tabs->go(place, inNewTab);
}

void PagesView::follow(const PageLink& link, bool inNewTab) {
    if (link.kind == PageLink::Kind::Broken || link.lacksAnchor)
        emit announced(qs(printable(link.description)));
    if (link.kind == PageLink::Kind::Page)
        open(link.place, inNewTab);
    else if (link.kind == PageLink::Kind::Sample)
        emit sampleRequested(link.place.path, {}, link.place.line);
    else if (link.kind == PageLink::Kind::Web && !QDesktopServices::openUrl(QUrl(qs(link.description))))
        emit announced(say("No browser could be started for {}", printable(link.description)));
}

void PagesView::showVisit() {
    const std::string path = m_tabs->visit().place.path;
    m_job.cancel();
    if (path.empty() || !m_corpus) {
        const bool hadFocus = m_stack->isAncestorOf(focusWidget()) && isVisible();
        m_stack->setCurrentWidget(m_start);
        m_tabs->nameCurrent(path);
        updateControls();
        if (hadFocus && focusWidget()->hasFocus())
            m_start->setFocus();
    } else if (m_shownCorpus == m_corpus && m_reader->page()->path == path) {
        presentPage(m_reader->page());
    } else {
        m_job.start(
            [corpus = m_corpus, path](Progress&) { return std::make_shared<const Page>(pageAt(*corpus, path)); },
            [this](PagePtr page) { presentPage(std::move(page)); });
    }
}

void PagesView::presentPage(PagePtr page) {
    const bool onlyReread = std::exchange(m_shownCorpus, m_corpus) != m_corpus && m_stack->currentWidget() != m_start &&
                            m_reader->page()->path == page->path;
    const bool takesFocus = m_start->hasFocus();
    m_tabs->nameCurrent(page->title);
    m_context->present(*page);
    m_stack->setCurrentIndex(1);
    // An edit to another file must not disturb the selection in this one.
    if (!onlyReread || !page->looksLike(*m_reader->page()))
        m_reader->present(std::move(page), m_tabs->visit().place,
                          onlyReread ? m_reader->position() : m_tabs->visit().position);
    m_context->follow(m_topLine);
    updateControls();
    if (takesFocus)
        m_reader->setFocus();
}

void PagesView::updateControls() {
    const Page* page = m_stack->currentWidget() != m_start ? m_reader->page().get() : nullptr;
    m_back->setEnabled(m_tabs->canStep(-1));
    m_forward->setEnabled(m_tabs->canStep(1));
    m_bookmark->setEnabled(page != nullptr);
    m_bookmark->setChecked(page != nullptr && m_bookmarks->has(page->path));
    m_edit->setEnabled(page != nullptr && !page->diskPath.empty());
    m_files->mark(page != nullptr ? page->path : std::string());
    setFocusProxy(page != nullptr ? static_cast<QWidget*>(m_reader) : m_start);
    setSummary(page != nullptr ? qs(printable(page->path))
               : m_corpus      ? say("{} pages", m_corpus->pageCount())
                               : QString());
}

void PagesView::focusSearch() {
    if (m_stack->currentWidget() == m_start)
        m_start->setFocus();
    else
        m_reader->beginFind();
}

void PagesView::zoom(int steps) {
    const int percent = steps == 0 ? 100 : zoomIn(m_settings, steps);
    m_settings.set(zoomKey, percent);
    m_reader->setZoom(percent);
    emit announced(say("Zoom: {}%", percent));
}

QVariantMap PagesView::state() const {
    QStringList tabs;
    for (const Visit& visit : m_tabs->visits())
        tabs << QString::number(visit.position) + ' ' + qs(visit.place.path);
    return {{"tabs", tabs}, {"current", m_tabs->currentIndex()}, {"outlineHidden", m_context->isHidden()}};
}

void PagesView::restore(const QVariantMap& state) {
    std::vector<Visit> visits;
    for (const QString& tab : state["tabs"].toStringList())
        visits.push_back({{tab.section(' ', 1).toStdString()}, tab.section(' ', 0, 0).toInt()});
    m_tabs->reset(visits, state["current"].toInt());
    m_context->setHidden(state["outlineHidden"].toBool());
}

bool PagesView::eventFilter(QObject* watched, QEvent* event) {
    const bool pointing = event->type() == QEvent::MouseButtonRelease || event->type() == QEvent::Wheel;
    if (!pointing || !m_stack->isAncestorOf(qobject_cast<QWidget*>(watched)))
        return false;
    if (event->type() == QEvent::Wheel) {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        const bool zooms = wheel->modifiers().testFlag(Qt::ControlModifier) && wheel->angleDelta().y() != 0;
        if (zooms)
            zoom(wheel->angleDelta().y() > 0 ? 1 : -1);
        return zooms;
    }
    const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
    if (button != Qt::BackButton && button != Qt::ForwardButton)
        return false;
    m_tabs->step(button == Qt::BackButton ? -1 : 1);
    return true;
}

} // namespace kshelf::ui
