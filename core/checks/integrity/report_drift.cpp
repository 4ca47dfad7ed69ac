#include "core/checks/integrity/report_parts.h"
#include "core/checks/integrity/rules.h"

#include <climits>
#include <set>

namespace kshelf::integrity {
namespace {

using Entries = std::vector<const markdown::Heading*>;

Entries entriesOf(const SourceFile& page, LineRange lines) {
    static const Regex numbered(R"(^\d+\.)");
    Entries entries;
    for (const markdown::Heading& heading : page.page().headings) {
        if (heading.level == 3 && lines.holds(heading.line) && numbered.finds(heading.text))
            entries.push_back(&heading);
    }
    return entries;
}

void compareCopies(const Subject& subject, Outcome& outcome) {
    if (!subject.repository()) {
        outcome.skipped = noRepository();
        return;
    }
    const SourcePtr own = subject.read("references/pypto-pro-dsl-limitations-a5.md");
    const SourcePtr merged = subject.read(joinPath(*subject.repository(), "docs/pypto-pro-dsl-limitations.md"));
    const auto parts = partsOf(*merged);
    if (own->problem() != nullptr || parts.size() < 2 || parts[0].numeral != "I") {
        outcome.skipped = phrase("there are not two copies of the limitations report to compare");
        return;
    }
    const Entries ownEntries = entriesOf(*own, {1, INT_MAX});
    const Entries mergedEntries = entriesOf(*merged, parts[0].lines);
    outcome.examined = ownEntries.size() + mergedEntries.size();
    const auto reportExtra = [&](const SourceFile& page, const Entries& entries, const SourceFile& other,
                                 const Entries& others) {
        std::set<std::string_view> titles;
        for (const markdown::Heading* entry : others)
            titles.insert(entry->text);
        for (const markdown::Heading* entry : entries) {
            if (!titles.contains(entry->text))
                outcome.report(
                    page.path(), entry->line, 0,
                    phrase("{} has no entry \"{}\"", fs::path(other.path()).filename().string(), entry->text));
        }
    };
    reportExtra(*own, ownEntries, *merged, mergedEntries);
    reportExtra(*merged, mergedEntries, *own, ownEntries);
}

} // namespace

IntegrityCheck reportDrift() {
    return {
        {.name = "report-drift",
         .summary = phrase("The two copies of the limitations report have different entries."),
         .reason = phrase(
             "An entry's title holds its number and its verdict, so the copies would tell their readers different things."),
         .remedy =
             phrase("Give the knowledge base's page and Part I of the repository's report the same numbered titles.")},
        compareCopies};
}

} // namespace kshelf::integrity
