#pragma once

#include "core/kb/indexes.h"
#include "core/kb/source_file.h"
#include "core/kb/topology_map.h"

#include <map>

namespace kshelf {

/// A knowledge base at one moment. It never changes, and is safe to share between threads.
/// The indexes are read at once; any other file is read when first asked for, and never again.
class Snapshot final {
public:
    /// Never fails: a missing or broken file costs its own part, and is among the `findings`.
    explicit Snapshot(std::string folder);

    const std::string& folder() const { return m_folder; }
    std::string name() const;
    bool isDemo() const { return m_map.demo; }

    const std::vector<KernelRow>& rows() const { return m_rows; }
    const std::vector<Pattern>& patterns() const { return m_patterns; }
    std::size_t patternCount(PatternLevel level) const;
    const std::vector<PatternRecord>& records() const { return m_records; }
    const std::vector<RouterTask>& tasks() const { return m_tasks; }
    const TopologyMap& map() const { return m_map; }
    const Findings& findings() const { return m_findings; }

    /// Every file's path, sorted.
    const Strings& paths() const { return m_paths; }
    bool has(const std::string& path) const;
    /// Never null. A path that leads out of the folder, by `..` or by a link, gives a file with a problem.
    SourcePtr file(const std::string& path) const;

private:
    Result<DecodedText> read(const std::string& path) const;
    const SourceFile& index(const std::string& path, const std::string& cost);

    std::string m_folder;
    Strings m_paths;
    Findings m_findings;
    TopologyMap m_map;
    std::vector<KernelRow> m_rows;
    std::vector<Pattern> m_patterns;
    std::vector<PatternRecord> m_records;
    std::vector<RouterTask> m_tasks;
    mutable std::mutex m_filesMutex;
    mutable std::map<std::string, Lazy<SourcePtr>> m_files;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace kshelf
