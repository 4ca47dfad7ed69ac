#include "core/deliver/claim_scrub.h"

#include "core/base/regex.h"
#include "core/kb/claims.h"
#include "core/kb/header.h"

#include <algorithm>
#include <utility>

namespace kshelf {
namespace {

struct ProseLine {
    std::string_view words; ///< Without a comment's `#`.
    Span cut;
};

bool opensRecord(std::string_view line) {
    static const Regex status(R"((?i)STATUS:\s*(?:VALIDATED|$))");
    return hasProvenanceMarker(line) || hasStampLabel(line) || status.finds(line);
}

/// Wider than upstream's test, except that "in one pass." is no claim.
bool statesResult(std::string_view line) {
    static const Regex result(
        R"(\bPASS(?:ED)?\b(?:[.,]|\s*$)|(?i:)"
        R"(max_abs_diff\s*(?:=|$)|max_?(?:abs_?)?diff\s*[=:]?\s*\d|verified on .* NPU|)"
        R"((?<!not |never |un)\b(?:validated|verified)\b.*\b(?:NPU|Ascend\w*|a[235]|hardware|\d{4}-\d\d-\d\d)\b|)"
        R"(\b(?:tests?|checks?|gates?|cases?|shapes|all|both)\b.*\bpass(?:ed|es)?\.(?:\s|$)|^\W*pass\.))");
    return result.finds(line);
}

std::size_t indentOf(std::string_view words) {
    return words.size() - trimStart(words).size();
}

/// A record is cut to the end of its paragraph, since results follow the stamp. A single claim is cut
/// with the lines indented under it.
void cutClaims(const std::vector<ProseLine>& lines, std::vector<Span>& cuts) {
    bool inRecord = false;
    const ProseLine* claim = nullptr;
    for (const ProseLine& line : lines) {
        const bool blank = trim(line.words).empty();
        inRecord = opensRecord(line.words) || (inRecord && !blank && !readsAsCopyright(line.words));
        if (claim != nullptr && (blank || indentOf(line.words) <= indentOf(claim->words)))
            claim = nullptr;
        if (claim == nullptr && statesResult(line.words))
            claim = &line;
        if (inRecord || claim != nullptr)
            cuts.push_back(line.cut);
    }
}

void cutFromComments(std::string_view text, const Comments& comments, std::vector<Span>& cuts) {
    std::vector<ProseLine> run;
    for (const auto& [line, span] : comments.all()) {
        const Span whole = comments.lines().span(line);
        const bool alone = comments.standsAlone(line);
        const std::size_t codeEnd = whole.begin + trimEnd(Span{whole.begin, span.begin}.in(text)).size();
        run.push_back({span.in(text).substr(1), alone ? Span{whole.begin, whole.end + 1} : Span{codeEnd, span.end}});
        if (!alone || !comments.standsAlone(line + 1)) {
            cutClaims(run, cuts);
            run.clear();
        }
    }
}

void cutFromDocstring(std::string_view text, Span docstring, std::vector<Span>& cuts) {
    const std::size_t quote = text.find_first_of("\"'", docstring.begin);
    const std::size_t quotes = text.substr(quote, 3) == std::string(3, text[quote]) ? 3 : 1;
    const Span content{quote + quotes, docstring.end - quotes};
    if (content.begin >= content.end)
        return;
    const auto parts = split(content.in(text), '\n');
    std::vector<ProseLine> lines;
    for (const std::string_view part : parts) {
        const auto begin = static_cast<std::size_t>(part.data() - text.data());
        // The lines that hold the quotes keep their line ends.
        const bool inner = !lines.empty() && lines.size() + 1 < parts.size();
        const bool first = lines.empty();
        lines.push_back({part, inner ? Span{begin, begin + part.size() + 1}
                                     : Span{begin + (first ? 0 : indentOf(part)), begin + part.size()}});
    }
    // The first line has no indent of its own, so nothing counts as indented under it.
    if (statesResult(lines.front().words) && !opensRecord(lines.front().words)) {
        cuts.push_back(lines.front().cut);
        lines.erase(lines.begin());
    }
    cutClaims(lines, cuts);
}

} // namespace

std::vector<Span> claimsIn(std::string_view text, const Comments& comments, const std::vector<Span>& docstrings) {
    std::vector<Span> cuts;
    cutFromComments(text, comments, cuts);
    for (const Span docstring : docstrings)
        cutFromDocstring(text, docstring, cuts);
    std::sort(cuts.begin(), cuts.end(), [](Span a, Span b) { return a.begin < b.begin; });
    return cuts;
}

std::vector<Span> claimsInCppComments(std::string_view text, const std::vector<Span>& comments) {
    std::vector<Span> cuts;
    std::vector<ProseLine> run;
    std::size_t previousEnd = 0;
    for (const Span comment : comments) {
        const std::string_view gap = Span{previousEnd, comment.begin}.in(text);
        if (!trim(gap).empty() || std::count(gap.begin(), gap.end(), '\n') != 1 || comment.in(text).starts_with("/*"))
            cutClaims(std::exchange(run, {}), cuts);
        const bool block = comment.in(text).starts_with("/*") && comment.in(text).substr(2).ends_with("*/");
        // Only the words go, so that the comment still opens and closes.
        for (std::string_view line : split(Span{comment.begin + 2, comment.end - (block ? 2 : 0)}.in(text), '\n')) {
            if (trimStart(line).starts_with('*'))
                line = trimStart(line).substr(1);
            const auto begin = static_cast<std::size_t>(line.data() - text.data());
            run.push_back({line, {begin, begin + line.size()}});
        }
        previousEnd = comment.end;
    }
    cutClaims(run, cuts);
    return cuts;
}

bool holdsFormalClaim(std::string_view text) {
    static const Regex claim(R"((?i)STATUS:\s*VALIDATED|max_abs_diff\s*=)");
    return claim.finds(text) || hasProvenanceMarker(text) || hasStampLabel(text);
}

} // namespace kshelf
