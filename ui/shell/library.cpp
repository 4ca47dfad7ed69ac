#include "ui/shell/library.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"
#include "core/kernel/languages.h"
#include "ui/shell/shelf_reader.h"
#include "ui/widgets/say.h"

#include <algorithm>

namespace kshelf::ui {
namespace {

const OpenShelf* shelfIn(const Shelves& shelves, const std::string& folder) {
    const auto found =
        std::ranges::find_if(shelves, [&](const OpenShelf& shelf) { return shelf.snapshot->folder() == folder; });
    return found != shelves.end() ? &*found : nullptr;
}

} // namespace

struct Library::Opening {
    CataloguePtr rows; ///< Null for a lone file.
    std::string file;  ///< That lone file, or what was asked for inside the shelf.

    static Result<Opening> of(const std::string& path, Progress& progress) {
        if (isSourcePath(path) && isFile(path) && !knowledgeBaseAround(path))
            return Opening{.file = path};
        const auto folder = locateShelf(path);
        if (!folder)
            return Failure(folder.error());
        const auto snapshot = std::make_shared<const Snapshot>(*folder);
        return Opening{std::make_shared<const Catalogue>(catalogueOf(snapshot, &progress)),
                       pathBelow(*folder, realPath(path)).value_or("")};
    }
};

Library::Library(const QStringList& paths, const QString& chosenFolder) : m_chosen(chosenFolder.toStdString()) {
    open(paths);
}

Library::~Library() = default;

void Library::open(const QStringList& paths) {
    request(paths, true);
}

void Library::add(const QStringList& paths) {
    if (m_opening.isRunning())
        request(m_requested + paths, m_replaces);
    else
        request(paths, false);
}

void Library::request(const QStringList& paths, bool replaces) {
    m_requested = paths;
    m_replaces = replaces;
    m_opening.start(
        [paths](Progress& progress) {
            std::vector<Result<Opening>> openings;
            for (const QString& path : paths)
                openings.push_back(Opening::of(path.toStdString(), progress));
            return openings;
        },
        [this](const std::vector<Result<Opening>>& openings) { take(openings); });
    emit busyChanged();
}

void Library::take(const std::vector<Result<Opening>>& openings) {
    const auto isShelf = [](const Result<Opening>& opening) { return opening && opening->rows; };
    if (std::ranges::any_of(openings, isShelf)) {
        if (m_replaces)
            m_readers.clear();
        m_opened = "";
        for (const Result<Opening>& opening : openings) {
            if (isShelf(opening))
                shelve(*opening);
        }
        refresh();
        emit goneChanged();
    }
    emit busyChanged();
    QStringList failures;
    for (const Result<Opening>& opening : openings) {
        if (!opening)
            failures << qs(opening.error().message());
        else if (!opening->rows)
            emit loneFileOpened(qs(opening->file));
    }
    if (!failures.isEmpty())
        emit failed(failures.join('\n'));
}

void Library::shelve(const Opening& opening) {
    const std::string& folder = opening.rows->snapshot->folder();
    if (!opening.file.empty()) {
        m_chosen = folder;
        m_opened = opening.file;
    }
    if (readerOf(folder) != nullptr)
        return;
    const ShelfReader* reader = m_readers.emplace_back(std::make_unique<ShelfReader>(opening.rows)).get();
    connect(reader, &ShelfReader::changed, this, &Library::refresh);
    connect(reader, &ShelfReader::progressed, this, &Library::combine);
    connect(reader, &ShelfReader::textChanged, this, &Library::textChanged);
    connect(reader, &ShelfReader::goneChanged, this, &Library::goneChanged);
    connect(reader, &ShelfReader::busyChanged, this, &Library::busyChanged);
}

void Library::close(const std::string& folder) {
    if (m_readers.size() < 2 ||
        std::erase_if(m_readers, [&](const auto& each) { return each->folder() == folder; }) == 0)
        return;
    m_opened = "";
    refresh();
    emit goneChanged();
    emit busyChanged();
}

void Library::turnTo(const std::string& folder) {
    setChosen(folder, m_leading);
}

void Library::choose(const std::string& folder) {
    const OpenShelf* shelf = shelfIn(m_shelves, folder);
    setChosen(folder, shelf != nullptr && shelf->snapshot->isKnowledgeBase() ? folder : m_leading);
}

void Library::setChosen(const std::string& folder, const std::string& leading) {
    if ((folder == m_chosen && leading == m_leading) || readerOf(folder) == nullptr)
        return;
    m_chosen = folder;
    if (m_opened)
        m_opened->clear();
    const std::string led = std::exchange(m_leading, std::string(leading));
    listShelves();
    if (m_leading != led) {
        m_isNewReading = true;
        combine();
    }
}

void Library::reload() {
    for (const auto& reader : m_readers)
        reader->reload();
}

void Library::cancel() {
    m_opening.cancel();
    for (const auto& reader : m_readers)
        reader->cancel();
    emit busyChanged();
}

ShelfReader* Library::readerOf(const std::string& folder) const {
    const auto found = std::ranges::find(m_readers, folder, &ShelfReader::folder);
    return found != m_readers.end() ? found->get() : nullptr;
}

const OpenShelf& Library::chosen() const {
    return *shelfIn(m_shelves, m_chosen);
}

const OpenShelf& Library::leading() const {
    return *shelfIn(m_shelves, m_leading);
}

const CataloguePtr& Library::chosenCatalogue() const {
    return readerOf(m_chosen)->catalogue();
}

CorpusPtr Library::corpus(const std::string& folder) const {
    const ShelfReader* reader = readerOf(folder);
    return reader != nullptr ? reader->corpus() : nullptr;
}

Strings Library::gone() const {
    Strings names;
    for (std::size_t at = 0; at < m_readers.size(); ++at) {
        if (m_readers[at]->isGone())
            names.push_back(m_shelves[at].name);
    }
    return names;
}

const Progress* Library::progress() const {
    if (m_opening.isRunning())
        return m_opening.progress();
    const auto busy = std::ranges::find_if(m_readers, [](const auto& reader) { return reader->progress() != nullptr; });
    return busy != m_readers.end() ? (*busy)->progress() : m_combining.progress();
}

void Library::refresh() {
    listShelves();
    m_isNewReading = true;
    combine();
}

void Library::listShelves() {
    std::vector<SnapshotPtr> snapshots;
    snapshots.reserve(m_readers.size());
    for (const auto& reader : m_readers)
        snapshots.push_back(reader->catalogue()->snapshot);
    m_shelves = shelvesOf(snapshots);
    const auto isKnowledgeBase = [this](const std::string& folder) {
        const OpenShelf* shelf = shelfIn(m_shelves, folder);
        return shelf != nullptr && shelf->snapshot->isKnowledgeBase();
    };
    if (!isKnowledgeBase(m_leading))
        m_leading = isKnowledgeBase(m_chosen) ? m_chosen : leadingShelf(m_shelves).snapshot->folder();
    if (readerOf(m_chosen) == nullptr)
        m_chosen = m_leading;
    if (!isKnowledgeBase(m_leading))
        m_leading = m_chosen;
    emit shelvesChanged();
}

void Library::combine() {
    if (m_readers.size() == 1) {
        m_combining.cancel();
        return publish(m_readers.front()->latest());
    }
    std::vector<CataloguePtr> parts;
    parts.reserve(m_readers.size());
    for (const auto& reader : m_readers)
        parts.push_back(reader->latest());
    m_combining.start([parts, lead = leading().snapshot](
                          Progress&) { return std::make_shared<const Catalogue>(combined(parts, lead)); },
                      [this](const CataloguePtr& whole) {
                          publish(whole);
                          emit busyChanged();
                      });
}

void Library::publish(const CataloguePtr& whole) {
    if (!std::exchange(m_isNewReading, false)) {
        emit progressed(whole);
        return;
    }
    m_catalogue = whole;
    emit changed();
    if (whole->analysed && m_opened) {
        const std::string path = *m_opened;
        m_opened.reset();
        emit opened(onShelf(path.empty() || m_shelves.size() == 1 ? "" : chosen().name, path));
    }
}

} // namespace kshelf::ui
