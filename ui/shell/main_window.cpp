#include "ui/shell/main_window.h"

#include "core/ir/target.h"
#include "core/select/sample_ref.h"
#include "ui/kernels/detail_pane.h"
#include "ui/kernels/export_dialog.h"
#include "ui/kernels/kernels_view.h"
#include "ui/pages/pages_view.h"
#include "ui/route/route_view.h"
#include "ui/shell/editor.h"
#include "ui/shell/notices.h"
#include "ui/shell/palette.h"
#include "ui/shell/shelf_chooser.h"
#include "ui/shell/side_bar.h"
#include "ui/shell/status_bar.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QTimer>
#include <QWindow>

namespace kshelf::ui {
namespace {

QStringList droppedPaths(const QDropEvent& event) {
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Settings& settings, const QStringList& paths)
    : m_settings(settings), m_library(libraryFor(settings, paths)),
      m_switcher(button(say("Open…"), "switcher", "title")), m_chooser(new ShelfChooser(m_library)),
      m_notices(new Notices), m_views(makeViews(settings)), m_sideBar(new SideBar(m_views.all)),
      m_stack(new QStackedWidget), m_palette(new Palette(this)), m_status(new StatusBar(m_library)) {
    setWindowTitle("Kernel Shelf");
    setWindowIcon(icon("app"));
    setAcceptDrops(true);
    m_switcher->setIcon(icon("app"));
    m_switcher->setIconSize({20, 20});
    QHBoxLayout* header =
        row({row({m_switcher, stretch}), m_palette->field(), row({stretch, m_chooser})}, 8, {6, 2, 12, 6});
    header->setStretch(0, 1);
    header->setStretch(1, 2);
    header->setStretch(2, 1);
    for (View* view : m_views.all)
        connectView(view);
    QVBoxLayout* body = column({panel("bar", header), m_notices, row({m_sideBar, m_stack}, 0)});
    body->setStretch(2, 1);
    setCentralWidget(panel("page", body));
    setStatusBar(m_status);
    addMenus();
    QCoreApplication::instance()->installEventFilter(this);
    if (!restoreGeometry(settings.value(Settings::geometry).toByteArray()))
        resize(QSize(1400, 860).boundedTo(screen()->availableSize()));
    showView(m_views.kernels);

    connectLibrary();
    connect(m_sideBar, &SideBar::chosen, this, [this](int index) { showView(m_views.all.at(index)); });
    connect(m_palette, &Palette::placeRequested, this, &MainWindow::showPlace);
    connect(m_palette, &Palette::sampleRequested, this, &MainWindow::showSample);
    connect(&settings, &Settings::changed, this, [this](const QString& key) {
        if (key == Settings::theme)
            applyTheme(m_settings.text(Settings::theme));
        if (key == Settings::platform)
            loadPlatform();
    });
    loadPlatform();
}

void MainWindow::loadPlatform() {
    using Loaded = Result<std::shared_ptr<const ir::Target>>;
    const auto read = [path = m_settings.text(Settings::platform).toStdString()](Progress&) {
        return path.empty() ? Loaded() : ir::readTarget(path).map([](const ir::Target& found) {
            return std::make_shared<const ir::Target>(found);
        });
    };
    m_readingPlatform.start(read, [this](const Loaded& platform) {
        if (!platform)
            m_notices->showFailure(say("{}. The built-in capacities apply.", platform.error().message()));
        if (std::exchange(m_platform, platform.value_or(nullptr)) == m_platform)
            return;
        for (View* view : m_views.all)
            view->setPlatform(m_platform);
    });
}

void MainWindow::connectView(View* view) {
    m_stack->addWidget(view);
    connect(view, &View::summaryChanged, this, [this] { m_status->setSummary(currentView()->summary()); });
    connect(view, &View::announced, m_status, &StatusBar::announce);
    connect(view, &View::failed, m_notices, &Notices::showFailure);
    connect(view, &View::placeRequested, this, [this, view](Place place) {
        place.path = idFrom(view, place.path);
        showPlace(std::move(place));
    });
    connect(view, &View::sampleRequested, this,
            [this, view](const std::string& path, const std::string& kernel, int line) {
                showSample(idFrom(view, path), kernel, line);
            });
    connect(view, &View::editRequested, this, &MainWindow::edit);
    connect(view, &View::selectionRequested, this, [this](const QString& path) {
        m_views.route->load(path);
        showView(m_views.route);
    });
    connect(view, &View::queryRequested, this, [this, view](const QString& query) {
        // What the view counted lies on its own shelf.
        const bool narrows = showsOneShelf(view) && m_library.shelves().size() > 1;
        m_views.kernels->filter(narrows ? "shelf:" + qs(m_library.chosen().name) + ' ' + query : query);
        showView(m_views.kernels);
    });
    connect(view, &View::exportRequested, this,
            [this](const Sample& sample, const std::string& kernel, const QString& op, const Adaptation& adaptation,
                   const std::vector<long long>& firstShape) {
                offerExport(sample, qs(kernel), op, adaptation, firstShape);
            });
}

View* MainWindow::currentView() const {
    return m_views.all.at(m_stack->currentIndex());
}

void MainWindow::showView(View* view) {
    currentView()->setCurrent(false);
    m_stack->setCurrentWidget(view);
    m_sideBar->mark(m_stack->currentIndex());
    m_status->setSummary(view->summary());
    sayWhichShelf(view);
    view->setCurrent(true);
    view->setFocus();
}

void MainWindow::showPlace(Place place) {
    if (const auto [shelf, path] = splitShelf(m_library.shelves(), place.path); shelf != nullptr) {
        place.path = path;
        m_library.turnTo(std::string(shelf->snapshot->folder()));
    }
    const auto open = [this, place] { m_views.pages->open(place); };
    if (m_shownShelf)
        open();
    else // the first reading resets the tabs
        connect(&m_library, &Library::changed, this, open, Qt::SingleShotConnection);
    showView(m_views.pages);
}

void MainWindow::showSample(const std::string& id, const std::string& kernel, int line) {
    if (currentView() == m_views.route && !m_views.route->shapeText().isEmpty())
        m_views.kernels->setShapeText(m_views.route->shapeText());
    if (!m_views.kernels->reveal(id, kernel, line))
        return showPlace({.path = id, .line = line});
    showView(m_views.kernels);
}

void MainWindow::edit(const QString& path, int line) {
    const auto started = openInEditor(m_settings.text(Settings::editor), path, line);
    m_notices->showFailure(started ? QString() : qs(started.error().message()));
}

void MainWindow::saveSession() {
    m_settings.set(Settings::geometry, saveGeometry());
    if (folder().isEmpty())
        return;
    rememberShelves();
    m_settings.setSection("session", {{"folder", folder()}, {"view", currentView()->objectName()}});
    for (const View* view : m_views.all)
        m_settings.setSection(view->objectName(), view->state());
}

void MainWindow::restoreSession() {
    const QVariantMap session = m_settings.section("session");
    if (session["folder"] != folder())
        return;
    const bool userHasBegun = currentView() != m_views.kernels || m_views.kernels->isInUse();
    for (View* view : m_views.all) {
        view->restore(m_settings.section(view->objectName()));
        if (!userHasBegun && session["view"] == view->objectName())
            showView(view);
    }
}

void MainWindow::chooseFile() {
    const QString file = QFileDialog::getOpenFileName(this, say("Export a kernel from a file"), {},
                                                      say("Kernel sources (*.py *.asc);;All files (*)"));
    if (!file.isEmpty())
        exportFile(file);
}

void MainWindow::exportFile(const QString& path) {
    const auto read = [file = path.toStdString()](Progress&) -> Result<Sample> {
        auto sample = openSample(file);
        if (!sample || !sample->kernels.empty())
            return sample;
        const auto kernel = chooseKernel(*sample, {});
        return kernel ? Failure(planExport(*sample, **kernel).error()) : Failure(kernel.error());
    };
    m_readingFile.start(read, [this](const Result<Sample>& sample) {
        m_notices->showFailure(sample ? QString() : qs(sample.error().message()));
        if (sample)
            offerExport(*sample, {});
    });
}

void MainWindow::offerExport(const Sample& sample, const QString& kernelReference, const QString& op,
                             const Adaptation& adaptation, const std::vector<long long>& firstShape) {
    auto* dialog = new ExportDialog(sample, kernelReference, op, adaptation, m_settings.text(Settings::workspace),
                                    m_platform, this);
    dialog->setFirstShape(firstShape);
    connect(dialog, &ExportDialog::exported, this, [this](const QString& path, const QString& workspace) {
        m_settings.set(Settings::workspace, workspace);
        m_status->announce(say("Exported to {}", path));
    });
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPaths(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // a move would let the file manager delete it
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(droppedPaths(*event));
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (watched == windowHandle() && event->type() == QEvent::ThemeChange)
        QTimer::singleShot(0, this, [this] { applyTheme(m_settings.text(Settings::theme)); });
    // On X11 a text field would take these for Emacs keys.
    const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
    return key != nullptr && key->modifiers() == Qt::ControlModifier &&
           (key->key() == Qt::Key_E || key->key() == Qt::Key_K || key->key() == Qt::Key_D);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    saveSession();
    QMainWindow::closeEvent(event);
}

} // namespace kshelf::ui
