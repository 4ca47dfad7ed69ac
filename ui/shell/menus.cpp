#include "core/base/version.h"
#include "core/kb/locate.h"
#include "ui/kernels/detail_pane.h"
#include "ui/kernels/kernels_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/settings.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>

namespace kshelf::ui {
namespace {

void addThemeMenu(QMenu* parent, Settings& settings) {
    QMenu* menu = parent->addMenu(say("&Theme"));
    auto* group = new QActionGroup(menu);
    for (const auto& [key, title] :
         {std::pair<QString, QString>{"system", say("&System")}, {"light", say("&Light")}, {"dark", say("&Dark")}}) {
        QAction* action = menu->addAction(title, menu, [&settings, choice = key] {
            settings.set(Settings::theme, choice);
            applyTheme(choice);
        });
        action->setObjectName("theme:" + key);
        action->setCheckable(true);
        group->addAction(action)->setChecked(key == "system" || key == settings.text(Settings::theme));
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
    file->addAction(say("Re&load"), QKeySequence::Refresh, &m_library, &Library::reload);
    file->addSeparator();
    QAction* exporting =
        file->addAction(say("&Export Kernel…"), QKeySequence("Ctrl+E"), this, &MainWindow::exportSelected);
    file->addAction(say("Export from &File…"), QKeySequence("Ctrl+Shift+E"), this, &MainWindow::chooseFile);
    file->addSeparator();
    file->addAction(say("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
    DetailPane* detail = m_kernels->detail();
    exporting->setEnabled(false);
    connect(detail, &DetailPane::kernelChanged, this,
            [detail, exporting] { exporting->setEnabled(!detail->kernelReference().isEmpty()); });

    QMenu* view = menuBar()->addMenu(say("&View"));
    view->addAction(say("&Filter Samples"), QKeySequence::Find, m_kernels, &KernelsView::focusQuery);
    view->addAction(say("&Evidence"), QKeySequence("Alt+1"), this, [detail] { detail->tabs()->setCurrentIndex(0); });
    view->addAction(say("&Code"), QKeySequence("Alt+2"), this, [detail] { detail->tabs()->setCurrentIndex(1); });
    view->addSeparator();
    addThemeMenu(view, m_settings);

    menuBar()->addMenu(say("&Help"))->addAction(say("&About Kernel Shelf"), this, [this] {
        QMessageBox::about(
            this, say("About Kernel Shelf"),
            say("Kernel Shelf {}\n\nA browser and selector for the PyPTO-Pro knowledge base of Ascend NPU kernels. It never runs a sample and never uses the network.",
                version()));
    });

    auto* switching = new QMenu(m_switcher);
    m_switcher->setMenu(switching);
    connect(switching, &QMenu::aboutToShow, this, [this, switching, opening] {
        switching->clear();
        switching->addAction(opening);
        switching->addSeparator();
        fillRecentMenu(switching);
    });
}

void MainWindow::fillRecentMenu(QMenu* menu) {
    const QStringList folders = m_settings.recentFolders();
    for (const QString& folder : folders)
        menu->addAction(withoutMnemonics(qs(printable(folder.toStdString()))), this, [this, folder] { open(folder); });
    menu->addAction(say("Demo knowledge base"), this, [this] { open(demoFolder); });
    if (folders.isEmpty())
        return;
    menu->addSeparator();
    menu->addAction(say("Clear the List"), this, [this] { m_settings.clearRecentFolders(); });
}

} // namespace kshelf::ui
