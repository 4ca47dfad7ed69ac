#include "core/checks/integrity/report_parts.h"
#include "core/checks/integrity/rules.h"

#include <algorithm>
#include <set>

namespace kshelf::integrity {
namespace {

/// "II-14" for each entry that a part defines, as a heading or as a paragraph that starts in bold.
std::set<std::string> definedEntries(const std::vector<ReportPart>& parts, const LineIndex& lines) {
    static const Regex start(R"(^(?:\*\*|#{2,4} )(\d+)\. )");
    std::set<std::string> entries;
    for (const ReportPart& part : parts) {
        for (int line = part.lines.first; line <= std::min(part.lines.last, lines.count()); ++line) {
            if (const auto match = start.first(lines.text(line)))
                entries.insert(part.numeral + '-' + (*match)[1]);
        }
    }
    return entries;
}

void checkEntriesIn(const SourceFile& page, const std::vector<ReportPart>& parts, Outcome& outcome) {
    static const Regex bare(R"((?<![-\w])[Ee]ntry (\d+)\b(?!\s+of\s+`[^`]*\.md`))");
    static const Regex qualified(R"(\b[IVX]+-\d+\b)");
    const LineIndex lines(page.text());
    const auto entries = definedEntries(parts, lines);
    const auto& blocks = page.page().codeBlocks;
    for (int line = 1; line <= lines.count(); ++line) {
        if (const auto block = std::ranges::lower_bound(blocks, line, {}, &LineRange::last);
            block != blocks.end() && block->holds(line))
            continue;
        // The page that a citation names may have wrapped onto the next line.
        const Span withNext{lines.span(line).begin, lines.span(std::min(line + 1, lines.count())).end};
        for (const Regex::Match& match : bare.located(withNext.in(page.text()))) {
            if (match.column <= static_cast<int>(characterCount(lines.text(line))))
                outcome.report(page.path(), line, match.column,
                               phrase("\"{}\" does not say of which part", match.groups[0]));
        }
        for (const Regex::Match& match : qualified.located(lines.text(line))) {
            if (!entries.contains(match.groups[0]))
                outcome.report(page.path(), line, match.column, phrase("this page has no entry {}", match.groups[0]));
        }
    }
}

} // namespace

IntegrityCheck entryCitation() {
    return {
        {.name = "entry-citation",
         .summary = phrase("A report in several parts cites an entry without its part, or one that the part lacks."),
         .reason = phrase("Each part counts from 1, so a bare number sends the reader to whichever entry comes first."),
         .remedy = phrase("Write the part with the number, as in \"entry II-14\".")},
        [](const Subject& subject, Outcome& outcome) {
            for (const SourcePtr& page : subject.pagesAndDocs()) {
                if (const auto parts = partsOf(*page); parts.size() > 1) {
                    ++outcome.examined;
                    checkEntriesIn(*page, parts, outcome);
                }
            }
        }};
}

} // namespace kshelf::integrity
