#include "core/markdown/excess.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

#include <algorithm>

namespace kshelf::markdown {

namespace {

/// The quote marks and list markers that open a line.
std::size_t depthOf(std::string_view line) {
    const std::string_view marks = line.substr(0, line.find_first_not_of(">-*+.)0123456789 \t"));
    std::size_t depth = 0;
    for (std::size_t at = 0; at < marks.size(); ++at)
        depth +=
            marks[at] == '>' || (at > 0 && marks[at] <= ' ' && marks[at - 1] > ' ' && marks[at - 1] != '>') ? 1 : 0;
    return depth;
}

/// Of the table that this line heads with its dashes; 0 for any other line.
std::size_t columnsOf(std::string_view line) {
    const bool isRule = line.front() <= '>' || line.front() == '|';
    return isRule && line.find_first_not_of("|-:> \t") == std::string_view::npos
               ? std::count(line.begin(), line.end(), '|')
               : 0;
}

} // namespace

Result<void> checkLimits(std::string_view text, const std::string& path) {
    std::size_t columns = 0;
    std::size_t cells = 0;
    std::size_t images = 0;
    int number = 0;
    const bool hasImages = text.find("![") != std::string_view::npos;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        columns = line.empty() ? 0 : std::max(columns, columnsOf(line));
        cells += columns;
        images = line.empty() ? 0 : images;
        for (auto at = hasImages ? line.find("![") : std::string_view::npos; at != std::string_view::npos;
             at = line.find("![", at + 2))
            ++images;
        if (line.size() > limits::pageDepth && depthOf(line) > limits::pageDepth)
            return badInput(phrase("quotes and lists are nested deeper than the limit of {}", limits::pageDepth), path,
                            number);
        if (cells > limits::tableCells)
            return badInput(phrase("its tables have more than the limit of {} cells", limits::tableCells), path,
                            number);
        if (images > limits::paragraphImages)
            return badInput(phrase("a paragraph has more than the limit of {} images", limits::paragraphImages), path,
                            number);
    }
    return {};
}

} // namespace kshelf::markdown
