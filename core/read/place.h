#pragma once

#include "core/base/text.h"

namespace kshelf {

/// A spot in a file of the knowledge base, or of a sibling folder.
struct Place {
    std::string path;
    std::string anchor; ///< An id in the page.
    int line = 0;       ///< Used when there is no anchor.
    Strings words;      ///< To point out there.

    bool operator==(const Place&) const = default;
};

} // namespace kshelf
