#include "core/read/snippet.h"

#include "core/base/prose.h"
#include "core/read/spelling.h"

#include <algorithm>

namespace kshelf {
namespace {

/// A cut inside code or stressed words would leave their closing mark alone.
std::string marksOpenAt(std::string_view text, std::size_t offset) {
    for (const ProseRun& run : proseRuns(text)) {
        if (run.offset < offset && offset < run.offset + run.text.size())
            return std::string(run.isStrong ? "**" : "") + (run.isCode ? "`" : "");
    }
    return {};
}

} // namespace

MarkedText marked(std::string text, const Strings& words) {
    const std::string folded = foldAscii(text);
    std::vector<Span> found;
    for (const std::string& word : words) {
        for (auto at = folded.find(word); at != std::string::npos && !word.empty();
             at = folded.find(word, at + word.size()))
            found.push_back({at, at + word.size()});
    }
    std::sort(found.begin(), found.end(), [](Span a, Span b) { return a.begin < b.begin; });
    MarkedText result{std::move(text)};
    for (const Span span : found) {
        if (!result.marks.empty() && span.begin <= result.marks.back().end)
            result.marks.back().end = std::max(result.marks.back().end, span.end);
        else
            result.marks.push_back(span);
    }
    return result;
}

MarkedText snippetOf(std::string_view text, const Strings& words) {
    constexpr std::size_t bytesBefore = 48;
    constexpr std::size_t characters = 150;
    const std::string folded = foldAscii(text);
    std::size_t first = std::string::npos;
    for (const std::string& word : words)
        first = std::min(first, folded.find(word));
    std::size_t start = first == std::string::npos || first < bytesBefore + 12 ? 0 : first - bytesBefore;
    if (const auto space = text.find(' ', start); start > 0 && space < first)
        start = space + 1;
    while (start > 0 && characterCount(text.substr(start, 1)) == 0)
        ++start;
    return marked((start > 0 ? "…" + marksOpenAt(text, start) : "") + shorten(text.substr(start), characters), words);
}

} // namespace kshelf
