// The part of the window that opens, closes and remembers shelves, and hands each view the shelf it is about.
#include "core/kb/links.h"
#include "core/kb/locate.h"
#include "ui/kernels/kernels_view.h"
#include "ui/pages/pages_view.h"
#include "ui/route/route_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/notices.h"
#include "ui/shell/palette.h"
#include "ui/shell/shelf_chooser.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"

#include <QFileDialog>
#include <QPushButton>

namespace kshelf::ui {
namespace {

constexpr const char* openShelvesKey = "shelves/open";
constexpr const char* chosenShelfKey = "shelves/chosen";

} // namespace

Library MainWindow::libraryFor(const Settings& settings, QStringList paths) {
    paths.removeAll(QString());
    if (const QStringList last = settings.value(openShelvesKey).toStringList(); paths.isEmpty())
        paths = last.size() > 1 ? last : QStringList{settings.recentFolders().value(0, demoFolder)};
    return {paths, settings.text(chosenShelfKey)};
}

void MainWindow::connectLibrary() {
    connect(&m_library, &Library::progressed, m_views.kernels, &KernelsView::present);
    connect(&m_library, &Library::shelvesChanged, this, &MainWindow::presentShelves);
    connect(&m_library, &Library::changed, this, &MainWindow::presentCatalogue);
    connect(&m_library, &Library::textChanged, this, &MainWindow::presentText);
    connect(&m_library, &Library::opened, this, [this](const std::string& id) {
        for (const QString& each : folders()) {
            if (each != demoFolder)
                m_settings.addRecentFolder(each);
        }
        rememberShelves();
        if (m_library.catalogue()->find(id) != nullptr && !id.empty())
            showSample(id, {}, 0);
        else if (isPage(id))
            showPlace({id});
    });
    connect(&m_library, &Library::loneFileOpened, this, &MainWindow::exportFile);
    connect(&m_library, &Library::failed, m_notices, &Notices::showFailure);
    connect(&m_library, &Library::busyChanged, this, [this] {
        if (m_library.shelves().empty() && m_library.progress() == nullptr)
            m_library.open({demoFolder});
    });
    connect(&m_library, &Library::goneChanged, this,
            [this] { m_notices->showGone(m_library.gone(), m_library.shelves().size() > 1); });
    connect(m_notices, &Notices::openRequested, this, &MainWindow::chooseFolder);
}

QString MainWindow::folder() const {
    return m_library.shelves().empty() ? QString() : qs(m_library.chosen().snapshot->folder());
}

QStringList MainWindow::folders() const {
    QStringList all;
    for (const OpenShelf& shelf : m_library.shelves())
        all << qs(shelf.snapshot->folder());
    return all;
}

void MainWindow::rememberShelves() {
    m_settings.set(openShelvesKey, folders());
    m_settings.set(chosenShelfKey, folder());
}

void MainWindow::open(const QStringList& paths) {
    m_notices->showFailure({});
    m_library.open(paths);
}

void MainWindow::add(const QString& path) {
    m_notices->showFailure({});
    m_library.add({path});
}

void MainWindow::chooseFolder() {
    const QString folder = QFileDialog::getExistingDirectory(
        this, say("Open a knowledge base, the checkout around it, or any folder of kernels"),
        m_settings.recentFolders().value(0));
    if (!folder.isEmpty())
        open({folder});
}

void MainWindow::chooseFurtherFolder() {
    const QString folder = QFileDialog::getExistingDirectory(this, say("Add a knowledge base or any folder of kernels"),
                                                             m_settings.recentFolders().value(0));
    if (!folder.isEmpty())
        add(folder);
}

bool MainWindow::showsOneShelf(const View* view) const {
    return view == m_views.pages || view == m_views.review;
}

void MainWindow::sayWhichShelf(const View* view) {
    using Scope = ShelfChooser::Scope;
    if (view == m_views.kernels)
        m_chooser->present(Scope::EveryShelf, {});
    else if (showsOneShelf(view))
        m_chooser->present(Scope::ChosenShelf, view == m_views.pages ? say("Pages of") : say("Review of"));
    else
        m_chooser->present(Scope::LeadingKnowledgeBase,
                           view == m_views.route ? say("Routed by the map of") : say("Selections checked against"));
}

std::string MainWindow::idFrom(const View* view, const std::string& path) const {
    if (m_library.shelves().size() < 2 || splitShelf(m_library.shelves(), path).first != nullptr)
        return path;
    return onShelf((showsOneShelf(view) ? m_library.chosen() : m_library.leading()).name, path);
}

void MainWindow::presentShelves() {
    const std::size_t others = m_library.shelves().size() - 1;
    const QString first = qs(printable(shorten(m_library.leading().snapshot->name(), others > 0 ? 28 : 48)));
    const QString name = others > 0 ? say("{} and {} more", first, others) : first;
    QStringList onDisk = folders();
    onDisk.removeAll(demoFolder);
    setWindowTitle(name + " – Kernel Shelf");
    m_switcher->setText(' ' + withoutMnemonics(name));
    m_switcher->setToolTip(plainToolTip(onDisk.join('\n')));
    fillClosingMenu();
    // A change on another shelf is no reason to check this one again.
    if (std::exchange(m_shownShelf, m_library.chosenCatalogue()) != m_library.chosenCatalogue()) {
        for (View* view : m_views.all) {
            if (showsOneShelf(view))
                view->present(m_shownShelf);
        }
    }
    presentText();
}

void MainWindow::presentCatalogue() {
    m_notices->present(*m_library.catalogue());
    for (View* view : m_views.all) {
        if (!showsOneShelf(view))
            view->present(m_library.catalogue());
    }
    if (!std::exchange(m_restored, true))
        restoreSession();
}

void MainWindow::presentText() {
    Palette::Texts texts;
    for (const OpenShelf& shelf : m_library.shelves()) {
        if (CorpusPtr corpus = m_library.corpus(shelf.snapshot->folder()))
            texts.emplace_back(m_library.shelves().size() > 1 ? shelf.name : "", std::move(corpus));
    }
    m_palette->setTexts(std::move(texts));
    if (std::exchange(m_shownText, m_library.corpus()) == m_library.corpus() || !m_shownText)
        return;
    for (View* view : m_views.all)
        view->presentText(m_shownText);
}

} // namespace kshelf::ui
