#include "core/kb/snapshot.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kb/locate.h"

#include <algorithm>

namespace kshelf {

Snapshot::Snapshot(std::string folder) : m_folder(std::move(folder)) {
    if (std::string real = realPath(m_folder); !real.empty())
        m_folder = std::move(real);
    FileList listed = filesBelow(m_folder);
    m_paths = std::move(listed.paths);
    if (!listed.complete)
        m_findings.push_back({.rule = "unreadable-file",
                              .path = ".",
                              .message = phrase("holds more than the limit of {} files; the rest are not listed",
                                                limits::filesInFolder)});

    m_map = readTopologyMap(index(layout::topologyMap, phrase("there are no topologies")), m_findings);
    m_rows = readKernelIndex(index(layout::kernelIndex, phrase("no sample has a state")), m_findings);
    m_patterns = readPatternIndex(index(layout::patternIndex, phrase("no pattern cites a sample")), m_findings);
    m_records = readValidationRecords(index(layout::validationRecords, phrase("no pattern has a record")), m_patterns,
                                      m_findings);
    m_tasks = readRouter(index(layout::router, phrase("there are no router tasks")), m_findings);
}

std::string Snapshot::name() const {
    return m_folder == demoFolder ? phrase("Demo knowledge base") : fileNameOf(m_folder);
}

std::size_t Snapshot::patternCount(PatternLevel level) const {
    return std::count_if(m_patterns.begin(), m_patterns.end(),
                         [&](const Pattern& pattern) { return pattern.level == level; });
}

bool Snapshot::has(const std::string& path) const {
    return std::binary_search(m_paths.begin(), m_paths.end(), path);
}

SourcePtr Snapshot::file(const std::string& path) const {
    std::unique_lock lock(m_filesMutex);
    const Lazy<SourcePtr>& slot = m_files[path];
    lock.unlock();
    return slot.get([&] { return std::make_shared<const SourceFile>(path, read(path)); });
}

Result<DecodedText> Snapshot::read(const std::string& path) const {
    const std::string real = realPath(joinPath(m_folder, path));
    if (leavesFolder(path) || (!real.empty() && real != m_folder && !pathBelow(m_folder, real)))
        return badInput(phrase("lies outside the knowledge base, so it is not read"), path);
    return readText(real, path);
}

const SourceFile& Snapshot::index(const std::string& path, const std::string& cost) {
    const SourceFile& source = *file(path);
    if (const Error* problem = source.problem())
        m_findings.push_back(
            {.rule = "unreadable-file", .path = path, .message = phrase("{}, so {}", problem->cause, cost)});
    return source;
}

} // namespace kshelf
