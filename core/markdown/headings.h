#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kshelf::markdown {

struct HeadingLine {
    std::string text;
    int line = 0;
};

/// What `parse` would give, at a fraction of its cost. Nothing for a page that only a full parse can tell about,
/// such as one with HTML blocks, underlined headings or headings inside lists.
std::optional<std::vector<HeadingLine>> skimHeadings(std::string_view text);

} // namespace kshelf::markdown
