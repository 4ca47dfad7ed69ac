#pragma once

#include "core/read/search.h"

namespace kshelf {

struct SearchedShelf {
    std::string name; ///< What its results are marked with.
    const SearchIndex* index = nullptr;
};

/// The best results of them all. One shelf's Chinese terms also find the text of the others.
SearchResults search(const std::vector<SearchedShelf>& shelves, std::string_view text, std::size_t limit);

} // namespace kshelf
