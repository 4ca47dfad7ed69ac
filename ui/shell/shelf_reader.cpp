#include "ui/shell/shelf_reader.h"

#include "core/base/files.h"
#include "core/kb/locate.h"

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

} // namespace

ShelfReader::ShelfReader(CataloguePtr rows) : m_catalogue(std::move(rows)), m_latest(m_catalogue) {
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &ShelfReader::poll);
    m_pollTimer.start(shortestPause);
    // Once the rows are painted, which the analysis would compete with.
    QTimer::singleShot(0, this, &ShelfReader::analyse);
}

void ShelfReader::analyse() {
    if (m_catalogue->analysed || m_job.isRunning())
        return;
    const auto onBatch = [reader = QPointer(this), rows = m_catalogue](const Catalogue& partial) {
        QMetaObject::invokeMethod(QCoreApplication::instance(),
                                  [reader, rows, copy = std::make_shared<const Catalogue>(partial)] {
                                      if (!reader || reader->m_catalogue != rows)
                                          return;
                                      reader->m_latest = copy;
                                      emit reader->progressed();
                                  });
    };
    m_job.start(
        [rows = m_catalogue, onBatch](Progress& progress) {
            return std::make_shared<const Catalogue>(analysed(*rows, &progress, onBatch));
        },
        [this](CataloguePtr whole) { publish(std::move(whole)); });
    emit busyChanged();
}

void ShelfReader::reload() {
    if (m_gone)
        return;
    m_job.start(
        [old = m_catalogue->snapshot](Progress& progress) {
            const auto snapshot = std::make_shared<const Snapshot>(old->folder(), old.get());
            return std::make_shared<const Catalogue>(analysed(catalogueOf(snapshot, &progress), &progress));
        },
        [this](CataloguePtr whole) { publish(std::move(whole)); });
    emit busyChanged();
}

void ShelfReader::cancel() {
    m_job.cancel();
    emit busyChanged();
}

void ShelfReader::publish(CataloguePtr catalogue) {
    m_catalogue = m_latest = std::move(catalogue);
    m_polling.cancel();
    setGone(false);
    m_job.start([read = m_catalogue](Progress& progress) { return std::make_shared<const Corpus>(read, &progress); },
                [this](CorpusPtr corpus) {
                    m_corpus = std::move(corpus);
                    emit textChanged();
                    emit busyChanged();
                });
    m_pollTimer.start(shortestPause);
    emit changed();
    emit busyChanged();
}

void ShelfReader::poll() {
    if (folder() == demoFolder)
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
            // Whatever the size of the shelf, watching it takes at most a twentieth of a core.
            m_pollTimer.start(std::max(shortestPause, 20 * found.milliseconds));
        });
}

void ShelfReader::setGone(bool gone) {
    if (std::exchange(m_gone, gone) != gone)
        emit goneChanged();
}

} // namespace kshelf::ui
