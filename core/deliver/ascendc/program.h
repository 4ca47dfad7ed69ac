// An Ascend C file with its local headers in place of their `#include` lines, split into items.
#pragma once

#include "core/ascendc/unit.h"
#include "core/kb/source_file.h"

#include <functional>

namespace kshelf {

/// Gives the file at a path as the sample's own is written; one with a problem if there is none.
using FileOpener = std::function<SourcePtr(const std::string& path)>;

struct Program {
    /// A run of the text that comes from one file.
    struct Segment {
        std::size_t begin = 0;
        SourcePtr file;
        int line = 1;        ///< Of its start, in that file.
        int includeLine = 0; ///< The main file's line that includes it; 0 for the main file itself.
    };

    struct Place {
        const SourceFile* file = nullptr;
        int line = 0;
        int mainLine = 0; ///< The line of the main file that it is on, or is included by.
    };

    std::unique_ptr<const std::string> text; ///< On the heap, since `lines` views it.
    LineIndex lines{""};
    std::vector<Segment> segments;
    std::vector<ascendc::Item> items;
    std::vector<std::pair<int, std::string>> localIncludes; ///< Of the main file: line and header.

    const SourceFile& main() const { return *segments.front().file; }
    const Segment& segmentAt(std::size_t offset) const;
    Place placeAt(std::size_t offset) const;
    /// The item that defines the kernel. A header's macro may give it another name.
    std::optional<std::size_t> entryOf(const Kernel& kernel) const;
};

/// A header that cannot be read or split is a refusal that names it.
Result<Program> readProgram(const SourcePtr& source, const FileOpener& open);

} // namespace kshelf
