#include "ui/shell/library.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"
#include "core/kernel/languages.h"
#include "ui/widgets/say.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QPointer>

namespace kshelf::ui {
namespace {

constexpr int shortestPause = 400; // ms

struct Poll {
    bool gone = false;
    bool changed = false;
    int milliseconds = 0;
};

struct Opening {
    CataloguePtr catalogue; ///< Null for a lone file.
    std::string pathInside;
};

Result<Opening> readRows(const std::string& path, Progress& progress) {
    if (isSourcePath(path) && isFile(path) && !knowledgeBaseAround(path))
        return Opening();
    const auto folder = locateShelf(path);
    if (!folder)
        return Failure(folder.error());
    const auto snapshot = std::make_shared<const Snapshot>(*folder);
    return Opening{std::make_shared<const Catalogue>(catalogueOf(snapshot, &progress)),
                   pathBelow(*folder, realPath(path)).value_or("")};
}

} // namespace

Library::Library(const QString& path) {
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &Library::poll);
    open(path);
}

void Library::open(const QString& path) {
    m_job.start([file = path.toStdString()](Progress& progress) { return readRows(file, progress); },
                [this, path](const Result<Opening>& opening) {
                    if (!opening || !opening->catalogue) {
                        emit busyChanged();
                        emit opening ? loneFileOpened(path) : failed(qs(opening.error().message()));
                        return;
                    }
                    publish(opening->catalogue);
                    // Once the rows are painted, which the analysis would compete with.
                    QTimer::singleShot(0, this, [this, rows = *opening] { analyse(rows.catalogue, rows.pathInside); });
                });
    emit busyChanged();
}

void Library::analyse(const CataloguePtr& rows, const std::string& pathInside) {
    if (rows != m_catalogue || m_job.isRunning())
        return;
    const auto onBatch = [library = QPointer(this), rows](const Catalogue& partial) {
        QMetaObject::invokeMethod(QCoreApplication::instance(),
                                  [library, rows, copy = std::make_shared<const Catalogue>(partial)] {
                                      if (library && library->m_catalogue == rows)
                                          emit library->progressed(copy);
                                  });
    };
    m_job.start(
        [rows, onBatch](Progress& progress) {
            return std::make_shared<const Catalogue>(analysed(*rows, &progress, onBatch));
        },
        [this, pathInside](CataloguePtr whole) {
            publish(std::move(whole));
            emit opened(pathInside);
        });
    emit busyChanged();
}

void Library::reload() {
    if (!m_catalogue || m_gone)
        return;
    m_job.start(
        [old = m_catalogue->snapshot](Progress& progress) {
            const auto snapshot = std::make_shared<const Snapshot>(old->folder(), old.get());
            return std::make_shared<const Catalogue>(analysed(catalogueOf(snapshot, &progress), &progress));
        },
        [this](CataloguePtr whole) { publish(std::move(whole)); });
    emit busyChanged();
}

void Library::cancel() {
    m_job.cancel();
    emit busyChanged();
}

void Library::publish(CataloguePtr catalogue) {
    m_catalogue = std::move(catalogue);
    m_polling.cancel();
    setGone(false);
    if (m_catalogue->analysed) {
        m_job.start(
            [read = m_catalogue](Progress& progress) { return std::make_shared<const Corpus>(read, &progress); },
            [this](CorpusPtr corpus) {
                m_corpus = std::move(corpus);
                emit textChanged();
                emit busyChanged();
            });
    }
    m_pollTimer.start(shortestPause);
    emit changed();
    emit busyChanged();
}

void Library::poll() {
    if (m_catalogue->snapshot->folder() == demoFolder)
        return;
    m_polling.start(
        [snapshot = m_catalogue->snapshot](Progress&) {
            QElapsedTimer clock;
            clock.start();
            const bool gone = !isFolder(snapshot->folder());
            return Poll{gone, !gone && !snapshot->isCurrent(), static_cast<int>(clock.elapsed())};
        },
        [this](const Poll& found) {
            setGone(found.gone);
            if (found.changed && !m_job.isRunning())
                reload();
            // Whatever the size of the knowledge base, watching it takes at most a twentieth of a core.
            m_pollTimer.start(std::max(shortestPause, 20 * found.milliseconds));
        });
}

void Library::setGone(bool gone) {
    if (std::exchange(m_gone, gone) != gone)
        emit goneChanged(gone);
}

} // namespace kshelf::ui
