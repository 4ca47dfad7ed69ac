#include "core/base/version.h"
#include "core/kb/locate.h"
#include "ui/shell/main_window.h"
#include "ui/shell/palette.h"
#include "ui/shell/settings_dialog.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/view.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>

namespace kshelf::ui {
namespace {

QString menuText(const std::string& text) {
    return withoutMnemonics(qs(printable(text)));
}

void addThemeMenu(QMenu* parent, Settings& settings) {
    QMenu* menu = parent->addMenu(say("&Theme"));
    auto* group = new QActionGroup(menu);
    for (const auto& [key, title] :
         {std::pair<QString, QString>{"system", say("&System")}, {"light", say("&Light")}, {"dark", say("&Dark")}}) {
        QAction* action =
            menu->addAction(title, menu, [&settings, choice = key] { settings.set(Settings::theme, choice); });
        action->setObjectName("theme:" + key);
        action->setCheckable(true);
        group->addAction(action);
        QObject::connect(menu, &QMenu::aboutToShow, action, [&settings, action, choice = key] {
            action->setChecked(choice == "system" || choice == settings.text(Settings::theme));
        });
    }
}

void addCommands(QMenu* menu, View::Menu which, const Views& views) {
    for (const View* view : views.all) {
        for (const auto& [belongsTo, command] : view->commands()) {
            if (belongsTo == which)
                menu->addAction(command);
        }
        if (which != View::Menu::File)
            menu->addSeparator();
    }
}

} // namespace

void MainWindow::addMenus() {
    QMenu* file = menuBar()->addMenu(say("&File"));
    QAction* opening =
        file->addAction(say("&Open Knowledge Base…"), QKeySequence::Open, this, &MainWindow::chooseFolder);
    QMenu* recent = file->addMenu(say("Open &Recent"));
    recent->setObjectName("recentMenu");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        fillRecentMenu(recent);
    });
    QMenu* adding = file->addMenu(say("&Add a Shelf"));
    adding->setObjectName("addShelfMenu");
    adding->addAction(say("&Folder…"), QKeySequence("Ctrl+Shift+O"), this, &MainWindow::chooseFurtherFolder)
        ->setObjectName("addShelf");
    connect(adding, &QMenu::aboutToShow, this, [this, adding] { fillAddingMenu(adding); });
    m_closing = file->addMenu(say("Close a S&helf"));
    m_closing->setObjectName("closeShelfMenu");
    m_closing->setEnabled(false);
    file->addAction(say("Re&load"), QKeySequence::Refresh, &m_library, &Library::reload);
    file->addSeparator();
    addCommands(file, View::Menu::File, m_views);
    file->addAction(say("Export from &File…"), QKeySequence("Ctrl+Shift+E"), this, &MainWindow::chooseFile);
    file->addSeparator();
    file->addAction(say("&Settings…"), QKeySequence("Ctrl+,"), this,
                    [this] { (new SettingsDialog(m_settings, this))->open(); })
        ->setObjectName("settings");
    file->addAction(say("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);

    QMenu* looking = menuBar()->addMenu(say("&View"));
    int number = 0;
    for (View* view : m_views.all)
        looking->addAction(view->title(), QKeySequence("Ctrl+" + QString::number(++number)), this,
                           [this, view] { showView(view); });
    looking->addSeparator();
    addCommands(looking, View::Menu::View, m_views);
    addThemeMenu(looking, m_settings);

    QMenu* going = menuBar()->addMenu(say("&Go"));
    going->addAction(say("&Search Everything…"), QKeySequence("Ctrl+K"), m_palette, &Palette::begin);
    going->addAction(say("&Find in This View"), QKeySequence::Find, this, [this] { currentView()->focusSearch(); });
    going->addSeparator();
    addCommands(going, View::Menu::Go, m_views);

    menuBar()->addMenu(say("&Help"))->addAction(say("&About Kernel Shelf"), this, [this] {
        QMessageBox::about(
            this, say("About Kernel Shelf"),
            say("Kernel Shelf {}\n\nA browser and selector for the PyPTO-Pro knowledge base of Ascend NPU kernels. It never runs a sample and never uses the network.",
                version()));
    });

    auto* switching = new QMenu(m_switcher);
    switching->setObjectName("shelvesMenu");
    m_switcher->setMenu(switching);
    connect(switching, &QMenu::aboutToShow, this, [this, switching, adding, opening, recent] {
        switching->clear();
        listShelves(switching);
        switching->addActions({adding->menuAction(), m_closing->menuAction()});
        switching->addSeparator();
        switching->addActions({opening, recent->menuAction()});
    });
}

void MainWindow::listShelves(QMenu* menu) {
    for (const OpenShelf& shelf : m_library.shelves()) {
        const std::string& folder = shelf.snapshot->folder();
        const QString kind = shelf.snapshot->isKnowledgeBase() ? say("knowledge base") : say("plain folder");
        QAction* action =
            menu->addAction(menuText(shelf.name) + '\t' + kind, this, [this, folder] { m_library.choose(folder); });
        action->setObjectName("chooseShelf:" + qs(shelf.name));
        action->setToolTip(plainToolTip(folder == demoFolder ? QString() : qs(folder)));
        action->setCheckable(true);
        action->setChecked(&shelf == &m_library.chosen());
    }
    menu->setToolTipsVisible(true);
    menu->addSeparator();
}

void MainWindow::fillAddingMenu(QMenu* menu) {
    qDeleteAll(menu->actions().mid(1));
    menu->addSeparator();
    for (const QString& folder : m_settings.recentFolders()) {
        if (!folders().contains(folder))
            menu->addAction(menuText(folder.toStdString()), this, [this, folder] { add(folder); });
    }
}

void MainWindow::fillClosingMenu() {
    m_closing->clear();
    m_closing->setEnabled(m_library.shelves().size() > 1);
    for (const OpenShelf& shelf : m_closing->isEnabled() ? m_library.shelves() : Shelves()) {
        QAction* action = m_closing->addAction(menuText(shelf.name));
        action->setObjectName("closeShelf:" + qs(shelf.name));
        // Queued, because closing a shelf deletes this action.
        connect(
            action, &QAction::triggered, this, [this, folder = shelf.snapshot->folder()] { m_library.close(folder); },
            Qt::QueuedConnection);
    }
}

void MainWindow::fillRecentMenu(QMenu* menu) {
    const QStringList folders = m_settings.recentFolders();
    for (const QString& folder : folders)
        menu->addAction(menuText(folder.toStdString()), this, [this, folder] { open({folder}); });
    menu->addAction(say("Demo knowledge base"), this, [this] { open({demoFolder}); });
    if (folders.isEmpty())
        return;
    menu->addSeparator();
    menu->addAction(say("Clear the List"), this, [this] { m_settings.clearRecentFolders(); });
}

} // namespace kshelf::ui
