#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

struct TopologyMatch {
    std::string key;
    bool cited = false;    ///< A validated or partial pattern that the topology routes to links to the sample.
    bool inferred = false; ///< From a kernel's calls or the row's words.
    std::string reason;
    Strings kernels; ///< Those it was inferred from; empty if it holds for the file as a whole.

    bool holdsOf(const Kernel& kernel) const { return kernels.empty() || contains(kernels, kernel.name); }
    Strings basis() const;
    /// The key, marked if the sample's own code and row give no sign of it.
    std::string label() const;
};

/// A pattern whose page links to a sample. A conceptual one only mentions it.
struct RelatedPattern {
    const Pattern* pattern = nullptr;
    int line = 0; ///< Of the link, in the pattern's page.
    std::vector<const PatternRecord*> records;

    bool cites() const { return pattern->level != PatternLevel::Conceptual; }
    /// What the link means for the sample.
    std::string meaning() const;
};

/// For each path that a pattern's page links to, those patterns.
std::map<std::string, std::vector<RelatedPattern>> patternsByLinkedFile(const Snapshot& snapshot);

/// In the map's order, and only for keys that the map declares.
std::vector<TopologyMatch> matchTopologies(const TopologyMap& map, const std::string& technique,
                                           const SourceFile& source, const std::vector<const Kernel*>& kernels,
                                           const std::vector<RelatedPattern>& patterns);

} // namespace kshelf
