#include "core/base/prose.h"

#include "core/base/regex.h"
#include "core/base/text.h"

namespace kshelf {
namespace {

// Such text is not Markdown: its parser would take `a*b*c` and `__init__` for emphasis. Text that was shortened may
// have lost a closing mark to its final ellipsis.
void addProseRuns(std::string_view text, std::size_t offset, bool isStrong, std::vector<ProseRun>& runs) {
    static const Regex piece(R"((?s)(`++)(.+?(?=\1(?!`))|[^`]*…\z)\1?)"
                             R"(|(?<![A-Za-z0-9_*)\]/])\*\*(?![\s/*"'])((?:[^*]++|\*(?!\*))++))"
                             R"((?:(?<!\s)\*\*(?![A-Za-z0-9_*])|(?<=…)\z))"
                             R"(|(?<![\w)\]])\[([^\[\]]++)\]\([^()\s]++\)|[^`*\[]++|`++|.)");
    for (const Strings& match : piece.all(text)) {
        if (!match[2].empty())
            runs.push_back({match[2], offset + match[1].size(), true, isStrong});
        else if (!match[3].empty())
            addProseRuns(match[3], offset + 2, true, runs);
        else if (!match[4].empty())
            addProseRuns(match[4], offset + 1, isStrong, runs);
        else if (!runs.empty() && !runs.back().isCode && runs.back().offset + runs.back().text.size() == offset)
            runs.back().text += match[0];
        else
            runs.push_back({match[0], offset, false, isStrong});
        offset += match[0].size();
    }
}

} // namespace

std::vector<ProseRun> proseRuns(std::string_view text) {
    std::vector<ProseRun> runs;
    addProseRuns(text, 0, false, runs);
    return runs;
}

std::string plainProse(std::string_view text) {
    std::string plain;
    for (const ProseRun& run : proseRuns(text))
        plain += run.text;
    return plain;
}

std::string proseHtml(std::string_view text) {
    std::string html;
    for (const ProseRun& run : proseRuns(text)) {
        const std::string words = escapedHtml(printable(run.text));
        const std::string set = run.isCode ? "<code>" + words + "</code>" : words;
        html += run.isStrong ? "<b>" + set + "</b>" : set;
    }
    return html;
}

} // namespace kshelf
