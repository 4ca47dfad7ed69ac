#include "core/kb/snapshot.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kb/locate.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

namespace {

SourcePtr outsideFile(const std::string& path) {
    return std::make_shared<const SourceFile>(
        path, badInput(phrase("lies outside the knowledge base, so it is not read"), path));
}

} // namespace

Snapshot::Snapshot(std::string folder, const Snapshot* previous) : m_folder(std::move(folder)) {
    if (std::string real = realPath(m_folder); !real.empty())
        m_folder = std::move(real);
    if (previous != nullptr && previous->m_folder == m_folder) {
        const std::scoped_lock lock(previous->m_filesMutex);
        m_inherited = previous->m_readings;
    }
    FileList listed = filesBelow(m_folder);
    m_paths = std::move(listed.paths);
    m_links = std::move(listed.links);
    for (const Error& problem : listed.unreadable)
        m_findings.push_back({.rule = "unreadable-file", .path = problem.path, .message = problem.cause});
    if (!listed.complete)
        m_findings.push_back({.rule = "unreadable-file",
                              .path = ".",
                              .message = phrase("holds more than the limit of {} files; the rest are not listed",
                                                limits::filesInFolder)});

    m_isKnowledgeBase = holdsKnowledgeBase(m_folder);
    m_map = readTopologyMap(*index(layout::topologyMap, phrase("there are no topologies")), m_findings);
    m_rows = readKernelIndex(*index(layout::kernelIndex, phrase("no sample has a state")), m_findings);
    m_patterns = readPatternIndex(*index(layout::patternIndex, phrase("no pattern cites a sample")), m_findings);
    m_records = readValidationRecords(*index(layout::validationRecords, phrase("no pattern has a record")), m_patterns,
                                      m_findings);
    for (const PatternRecord& record : m_records) {
        if (!record.patternPath.empty())
            m_recordsByPattern.emplace(record.patternPath, &record);
    }
    m_tasks = readRouter(*index(layout::router, phrase("there are no router tasks")), m_findings);
}

std::string Snapshot::name() const {
    return m_folder == demoFolder ? phrase("Demo knowledge base") : fs::path(m_folder).filename().string();
}

std::size_t Snapshot::patternCount(PatternLevel level) const {
    return std::count_if(m_patterns.begin(), m_patterns.end(),
                         [&](const Pattern& pattern) { return pattern.level == level; });
}

std::vector<const PatternRecord*> Snapshot::recordsOf(const Pattern& pattern) const {
    std::vector<const PatternRecord*> found;
    for (auto [at, end] = m_recordsByPattern.equal_range(pattern.path); at != end; ++at)
        found.push_back(at->second);
    return found;
}

bool Snapshot::has(const std::string& path) const {
    return std::binary_search(m_paths.begin(), m_paths.end(), path);
}

const Strings& Snapshot::entriesOf(const std::string& folder) const {
    std::unique_lock lock(m_filesMutex);
    const Lazy<Strings>& slot = m_folders[folder];
    lock.unlock();
    return slot.get([&] {
        if (folder.starts_with("../pypto-"))
            watch(folder); // so that a link into a sibling mends when its target appears
        return entriesIn(joinPath(m_folder, folder));
    });
}

bool Snapshot::isCurrent() const {
    std::unique_lock lock(m_filesMutex);
    const auto readings = m_readings;
    lock.unlock();
    return filesBelow(m_folder).paths == m_paths && std::ranges::all_of(readings, [&](const auto& reading) {
               return versionOf(joinPath(m_folder, reading.first)) == reading.second.version;
           });
}

void Snapshot::watch(const std::string& path) const {
    Reading reading{versionOf(joinPath(m_folder, path))};
    const std::scoped_lock lock(m_filesMutex);
    m_readings.emplace(path, std::move(reading));
}

SourcePtr Snapshot::knownFile(const std::string& path) const {
    if (!has(path) || std::binary_search(m_links.begin(), m_links.end(), path))
        return nullptr;
    const std::scoped_lock lock(m_filesMutex);
    const auto found = m_readings.find(path);
    return found != m_readings.end() ? found->second.file : nullptr;
}

SourcePtr Snapshot::file(const std::string& path) const {
    if (SourcePtr known = knownFile(path))
        return known;
    const std::string real = realPath(joinPath(m_folder, path));
    if (leavesFolder(path) || (!real.empty() && real != m_folder && !pathBelow(m_folder, real)))
        return outsideFile(path);
    return readOnce(path, real);
}

SourcePtr Snapshot::nearbyFile(const std::string& path) const {
    const std::string real = nearbyDiskPath(path);
    return real.empty() && isFile(joinPath(m_folder, path)) ? outsideFile(path) : readOnce(path, real);
}

std::string Snapshot::nearbyDiskPath(const std::string& path) const {
    const std::string real = path.starts_with('/') ? std::string() : realPath(joinPath(m_folder, path));
    const std::string beside = pathBelow(fs::path(m_folder).parent_path().string(), real).value_or("");
    const bool inSibling = beside.starts_with("pypto-") && (boost::contains(beside, "/") || isFolder(real));
    return real == m_folder || pathBelow(m_folder, real) || inSibling ? real : std::string();
}

SourcePtr Snapshot::fileBelow(const std::string& root, const std::string& path) const {
    const std::string real = realPath(joinPath(m_folder, path));
    return real.empty() || pathBelow(realPath(joinPath(m_folder, root)), real) ? readOnce(path, real)
                                                                               : outsideFile(path);
}

std::optional<std::string> Snapshot::repository() const {
    if (fs::path(m_folder).parent_path().string().ends_with("/cannbot-skills/ops"))
        return "../../..";
    std::string way;
    for (std::string folder = m_folder; folder.size() > 1 && m_folder != demoFolder;
         folder = fs::path(folder).parent_path().string()) {
        if (pathExists(folder + "/.git"))
            return way;
        way = joinPath(way, "..");
    }
    return std::nullopt;
}

SourcePtr Snapshot::readOnce(const std::string& path, const std::string& diskPath) const {
    std::unique_lock lock(m_filesMutex);
    const Lazy<SourcePtr>& slot = m_files[path];
    lock.unlock();
    return slot.get([&] {
        Reading reading{versionOf(joinPath(m_folder, path))};
        const auto earlier = m_inherited.find(path);
        const bool unchanged =
            earlier != m_inherited.end() && earlier->second.file && earlier->second.version == reading.version;
        reading.file =
            unchanged ? earlier->second.file : std::make_shared<const SourceFile>(path, readText(diskPath, path));
        const std::scoped_lock recording(m_filesMutex);
        return (m_readings[path] = std::move(reading)).file;
    });
}

SourcePtr Snapshot::index(const std::string& path, const std::string& cost) {
    SourcePtr source = file(path);
    if (const Error* problem = source->problem(); problem != nullptr && m_isKnowledgeBase)
        m_findings.push_back(
            {.rule = "unreadable-file", .path = path, .message = phrase("{}, so {}", problem->cause, cost)});
    return source;
}

} // namespace kshelf
