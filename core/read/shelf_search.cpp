#include "core/read/shelf_search.h"

#include <algorithm>

namespace kshelf {

SearchResults search(const std::vector<SearchedShelf>& shelves, std::string_view text, std::size_t limit) {
    std::vector<Term> terms;
    for (const SearchedShelf& shelf : shelves)
        std::ranges::copy(shelf.index->terms(), std::back_inserter(terms));
    const SearchQuery query(text, terms);
    SearchResults all;
    for (const SearchedShelf& shelf : shelves) {
        SearchResults found = search(*shelf.index, query, limit);
        all.isCutShort = all.isCutShort || found.isCutShort;
        for (SearchResult& result : found.best)
            all.best.emplace_back(std::move(result)).shelf = shelf.name;
    }
    std::ranges::stable_sort(all.best, {}, [](const SearchResult& each) { return std::pair(-each.score, each.kind); });
    all.isCutShort = all.isCutShort || all.best.size() > limit;
    all.best.resize(std::min(all.best.size(), limit));
    return all;
}

} // namespace kshelf
