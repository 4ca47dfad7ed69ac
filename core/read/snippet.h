#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"

namespace kshelf {

struct MarkedText {
    std::string text;
    std::vector<Span> marks; ///< In order, without overlap.
};

/// Marks each of `words`, which are in lower case, wherever it stands.
MarkedText marked(std::string text, const Strings& words);

/// As `marked`, but cut to a line's length around the first mark.
MarkedText snippetOf(std::string_view text, const Strings& words);

} // namespace kshelf
