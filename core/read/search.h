#pragma once

#include "core/evidence/state.h"
#include "core/read/place.h"
#include "core/read/search_index.h"
#include "core/read/snippet.h"

namespace kshelf {

struct SearchResult {
    enum class Kind { Kernel, Page, Task, Heading, Text };

    Kind kind = Kind::Text;
    std::string path; ///< Where the match stands.
    int line = 1;
    MarkedText title;
    MarkedText snippet;
    Place opens; ///< The match itself, or what a router task refers to.
    bool isSample = false;
    std::string kernel;             ///< If a kernel's name matched.
    State state = State::Unindexed; ///< In a result of the kind Kernel: of that kernel, else of the sample.
    int score = 0;
    std::string shelf; ///< Empty unless several shelves were searched.
};

struct SearchResults {
    std::vector<SearchResult> best; ///< Best first.
    bool isCutShort = false;        ///< There are more than the limit.
};

constexpr std::size_t usualResultCount = 50;

const char* resultKindName(SearchResult::Kind kind);

SearchResults search(const SearchIndex& index, const SearchQuery& query, std::size_t limit);

/// Where a router task's reference leads, with its first `§N` resolved.
Place placeOf(const Snapshot& snapshot, const RouterTask::Reference& reference);

} // namespace kshelf
