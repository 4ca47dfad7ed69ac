#include "ui/shell/main_window.h"

#include "core/kb/locate.h"
#include "core/select/sample_ref.h"
#include "ui/kernels/detail_pane.h"
#include "ui/kernels/export_dialog.h"
#include "ui/kernels/kernels_view.h"
#include "ui/shell/notices.h"
#include "ui/shell/settings.h"
#include "ui/shell/status_bar.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>

namespace kshelf::ui {
namespace {

QString droppedPath(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.isEmpty() ? QString() : urls.first().toLocalFile();
}

} // namespace

MainWindow::MainWindow(Settings& settings)
    : m_settings(settings), m_switcher(button(say("Open…"), "switcher", "title")), m_notices(new Notices),
      m_kernels(new KernelsView), m_status(new StatusBar(m_library)) {
    setWindowTitle("Kernel Shelf");
    setWindowIcon(icon("app"));
    setAcceptDrops(true);
    m_switcher->setIcon(icon("app"));
    m_switcher->setIconSize({20, 20});
    QVBoxLayout* body = column({panel("bar", row({m_switcher, stretch}, 8, {6, 2, 12, 6})), m_notices, m_kernels});
    body->setStretch(2, 1);
    setCentralWidget(panel("page", body));
    setStatusBar(m_status);
    addMenus();
    QCoreApplication::instance()->installEventFilter(this);
    if (!restoreGeometry(settings.value(Settings::geometry).toByteArray()))
        resize(QSize(1400, 860).boundedTo(screen()->availableSize()));
    m_kernels->focusQuery();

    connect(&m_library, &Library::changed, this, &MainWindow::presentLibrary);
    connect(&m_library, &Library::opened, this, [this](const std::string& path) {
        if (const std::string& folder = m_library.catalogue()->snapshot->folder(); folder != demoFolder)
            m_settings.addRecentFolder(qs(folder));
        if (!path.empty())
            m_kernels->reveal(path);
    });
    connect(&m_library, &Library::loneFileOpened, this, &MainWindow::exportFile);
    connect(&m_library, &Library::failed, m_notices, &Notices::showFailure);
    connect(&m_library, &Library::busyChanged, this, [this] {
        if (!m_library.catalogue() && m_library.progress() == nullptr)
            m_library.open(demoFolder);
    });
    connect(m_notices, &Notices::openRequested, this, &MainWindow::chooseFolder);
    connect(m_kernels, &KernelsView::summaryChanged, m_status, &StatusBar::setSummary);
    connect(m_kernels->detail(), &DetailPane::exportRequested, this, &MainWindow::exportSelected);
}

void MainWindow::start(const QString& path) {
    open(path.isEmpty() ? m_settings.recentFolders().value(0, demoFolder) : path);
}

void MainWindow::open(const QString& path) {
    m_notices->showFailure({});
    m_library.open(path);
}

void MainWindow::chooseFolder() {
    const QString folder = QFileDialog::getExistingDirectory(
        this, say("Open a knowledge base, or the checkout around it"), m_settings.recentFolders().value(0));
    if (!folder.isEmpty())
        open(folder);
}

void MainWindow::chooseFile() {
    const QString file = QFileDialog::getOpenFileName(this, say("Export a kernel from a file"), {},
                                                      say("Python files (*.py);;All files (*)"));
    if (!file.isEmpty())
        exportFile(file);
}

void MainWindow::presentLibrary() {
    const CataloguePtr& catalogue = m_library.catalogue();
    const QString name = qs(printable(shorten(catalogue->snapshot->name(), 48)));
    setWindowTitle(name + " – Kernel Shelf");
    m_switcher->setText(' ' + withoutMnemonics(name));
    m_switcher->setToolTip(
        plainToolTip(catalogue->snapshot->folder() == demoFolder ? QString() : qs(catalogue->snapshot->folder())));
    m_notices->present(*catalogue);
    m_kernels->present(catalogue);
}

void MainWindow::exportSelected() {
    const DetailPane& detail = *m_kernels->detail();
    if (!detail.kernelReference().isEmpty())
        offerExport(*detail.sample(), detail.kernelReference());
}

void MainWindow::exportFile(const QString& path) {
    const auto read = [file = path.toStdString()](Progress&) -> Result<Sample> {
        auto sample = openSample(file, nullptr);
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

void MainWindow::offerExport(const Sample& sample, const QString& kernelReference) {
    auto* dialog = new ExportDialog(sample, kernelReference, m_settings.text(Settings::workspace), this);
    connect(dialog, &ExportDialog::exported, this, [this](const QString& path, const QString& workspace) {
        m_settings.set(Settings::workspace, workspace);
        m_status->announce(say("Exported to {}", path));
    });
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPath(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // a move would let the file manager delete it
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(droppedPath(*event));
}

bool MainWindow::eventFilter(QObject*, QEvent* event) {
    // On X11 a text field would take these for Emacs keys.
    const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
    return key != nullptr && key->modifiers() == Qt::ControlModifier &&
           (key->key() == Qt::Key_E || key->key() == Qt::Key_K);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_settings.set(Settings::geometry, saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace kshelf::ui
