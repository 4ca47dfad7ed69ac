// Messages, comments and notes mark code with backticks and stress with `**`. This reads those marks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kshelf {

struct ProseRun {
    std::string text;       ///< Without its marks.
    std::size_t offset = 0; ///< Where that text starts in the whole.
    bool isCode = false;
    bool isStrong = false;
};

/// Of a Markdown link, only the words are kept. A `**` that is an operator or a glob stays.
std::vector<ProseRun> proseRuns(std::string_view text);
/// The words alone.
std::string plainProse(std::string_view text);
/// Escaped, with `<code>` and `<b>` as its only tags.
std::string proseHtml(std::string_view text);

} // namespace kshelf
