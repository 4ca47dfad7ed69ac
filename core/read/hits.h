#pragma once

#include "core/read/search.h"

namespace kshelf {

/// A match before its title and snippet are made, which is done only for the best.
struct Hit {
    int score = 0;
    SearchResult::Kind kind = SearchResult::Kind::Text;
    int line = 1;
    std::optional<std::size_t> part; ///< Of the file's `parts`, or of the router's tasks.
    bool isCertain = true;           ///< If not, it depends on whether a name on that line is a kernel.
    std::size_t file = 0;            ///< For the caller.
};

/// Those of one file. Hits below `floor`, and hits in text at it, may be left out.
std::vector<Hit> hitsIn(const Searchable& file, const SearchQuery& query, const Snapshot& snapshot, int floor);

} // namespace kshelf
