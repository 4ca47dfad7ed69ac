#include "ui/shell/library.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {
namespace {

struct Opening {
    CataloguePtr catalogue; ///< Null for a lone file.
    std::string pathInside;
};

Result<Opening> readRows(const std::string& path, Progress& progress) {
    if (path.ends_with(".py") && isFile(path) && !knowledgeBaseAround(path))
        return Opening();
    const auto folder = locateKnowledgeBase(path);
    if (!folder)
        return Failure(folder.error());
    return Opening{std::make_shared<const Catalogue>(catalogueOf(std::make_shared<const Snapshot>(*folder), &progress)),
                   pathBelow(*folder, realPath(path)).value_or("")};
}

CataloguePtr withKernels(const Catalogue& catalogue, Progress& progress) {
    return std::make_shared<const Catalogue>(analysed(catalogue, &progress));
}

} // namespace

void Library::open(const QString& path) {
    m_job.start([file = path.toStdString()](Progress& progress) { return readRows(file, progress); },
                [this, path](const Result<Opening>& opening) {
                    if (!opening || !opening->catalogue) {
                        emit busyChanged();
                        emit opening ? loneFileOpened(path) : failed(qs(opening.error().message()));
                        return;
                    }
                    m_job.start(
                        [rows = opening->catalogue](Progress& progress) { return withKernels(*rows, progress); },
                        [this, inside = opening->pathInside](CataloguePtr whole) {
                            publish(std::move(whole));
                            emit opened(inside);
                        });
                    publish(opening->catalogue);
                });
    emit busyChanged();
}

void Library::reload() {
    if (!m_catalogue)
        return;
    m_job.start(
        [folder = m_catalogue->snapshot->folder()](Progress& progress) {
            return withKernels(catalogueOf(std::make_shared<const Snapshot>(folder), &progress), progress);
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
    emit changed();
    emit busyChanged();
}

} // namespace kshelf::ui
