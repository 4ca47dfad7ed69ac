#pragma once

#include "core/read/search_query.h"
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
};

constexpr std::size_t usualResultCount = 50;

const char* resultKindName(SearchResult::Kind kind);

/// The best `limit` results, best first.
std::vector<SearchResult> search(const Corpus& corpus, const SearchQuery& query, std::size_t limit);

/// The same results without a corpus: each file is read, searched and let go.
std::vector<SearchResult> searchOnce(const Snapshot& snapshot, std::string_view text, std::size_t limit,
                                     std::vector<Error>& unreadable);

/// Where a router task's reference leads, with its first `§N` resolved.
Place placeOf(const Snapshot& snapshot, const RouterTask::Reference& reference);

} // namespace kshelf
