#pragma once

#include "core/kb/indexes.h"
#include "core/kb/source_file.h"
#include "core/kb/topology_map.h"

#include <map>
#include <typeindex>

namespace kshelf {

/// A knowledge base at one moment. It never changes, and is safe to share between threads.
/// The indexes are read at once; any other file is read when first asked for, and never again.
class Snapshot final {
public:
    /// Never fails: a missing or broken file costs its own part, and is among the `findings`.
    /// What `previous` has read of files that have not changed since is taken over.
    explicit Snapshot(std::string folder, const Snapshot* previous = nullptr);

    /// Whether the disk still holds what this snapshot listed and read.
    bool isCurrent() const;
    /// Makes `isCurrent` cover a file that is read some other way, such as an image.
    void watch(const std::string& path) const;

    const std::string& folder() const { return m_folder; }
    std::string name() const;
    /// False for a plain folder of kernels, which has no index, no map and no findings about them.
    bool isKnowledgeBase() const { return m_isKnowledgeBase; }
    bool isDemo() const { return m_map.demo; }

    const std::vector<KernelRow>& rows() const { return m_rows; }
    const std::vector<Pattern>& patterns() const { return m_patterns; }
    std::size_t patternCount(PatternLevel level) const;
    const std::vector<PatternRecord>& records() const { return m_records; }
    std::vector<const PatternRecord*> recordsOf(const Pattern& pattern) const;
    const std::vector<RouterTask>& tasks() const { return m_tasks; }
    const TopologyMap& map() const { return m_map; }
    const Findings& findings() const { return m_findings; }

    /// Every file's path, sorted.
    const Strings& paths() const { return m_paths; }
    bool has(const std::string& path) const;
    /// The names in one folder, which may lie outside.
    const Strings& entriesOf(const std::string& folder) const;
    /// Never null. A path that leads out of the folder, by `..` or by a link, gives a file with a problem.
    SourcePtr file(const std::string& path) const;

    /// As `file`, but it also reads from the sibling `pypto-*` folders, which pages link to.
    SourcePtr nearbyFile(const std::string& path) const;
    /// The real path of something in this folder or in such a sibling; empty for anything else, or nothing.
    std::string nearbyDiskPath(const std::string& path) const;
    /// A file below `root`, which is another folder of the repository. Both are relative to this folder.
    SourcePtr fileBelow(const std::string& root, const std::string& path) const;
    /// The folder that holds `cannbot-skills/ops/<this>`, else the enclosing git work tree, relative to this one.
    std::optional<std::string> repository() const;

    /// What a higher layer works out from this snapshot: one `T`, made from it on first use.
    template <typename T>
    const T& derived() const {
        std::unique_lock lock(m_filesMutex);
        const Lazy<std::shared_ptr<const void>>& slot = m_derived[typeid(T)];
        lock.unlock();
        return *static_cast<const T*>(slot.get([this] { return std::make_shared<const T>(*this); }).get());
    }

private:
    struct Reading {
        std::string version;
        SourcePtr file;
    };

    /// Null unless it is an ordinary file in this folder that has been read.
    SourcePtr knownFile(const std::string& path) const;
    SourcePtr readOnce(const std::string& path, const std::string& diskPath) const;
    SourcePtr index(const std::string& path, const std::string& cost);

    std::string m_folder;
    bool m_isKnowledgeBase = false;
    Strings m_paths;
    Strings m_links;

    Findings m_findings;
    TopologyMap m_map;
    std::vector<KernelRow> m_rows;
    std::vector<Pattern> m_patterns;
    std::vector<PatternRecord> m_records;
    std::multimap<std::string, const PatternRecord*> m_recordsByPattern;
    std::vector<RouterTask> m_tasks;
    mutable std::mutex m_filesMutex;
    mutable std::map<std::string, Lazy<SourcePtr>> m_files;
    mutable std::map<std::string, Lazy<Strings>> m_folders;
    mutable std::map<std::string, Reading> m_readings;
    mutable std::map<std::type_index, Lazy<std::shared_ptr<const void>>> m_derived;
    std::map<std::string, Reading> m_inherited;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace kshelf
