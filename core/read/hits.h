#pragma once

#include "core/read/search.h"

// Where one file matches a query, and how well.
namespace kshelf {

/// A match before its title and snippet are made, which is done only for the best.
struct Hit {
    int score = 0;
    SearchResult::Kind kind = SearchResult::Kind::Text;
    int line = 1;
    std::optional<std::size_t> part; ///< Which heading, kernel or router task; none for the whole file.
    std::string_view text;           ///< The heading, the kernel's name, or the line or paragraph.
    const SearchedFile* file = nullptr;
};

/// Hits below `floor`, and hits in text at it, may be left out.
std::vector<Hit> hitsIn(const SearchedFile& file, const SearchQuery& query, const Snapshot& snapshot, int floor);

} // namespace kshelf
