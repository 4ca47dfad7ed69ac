#include "core/deliver/audit/inherited_claim.h"

#include "core/base/phrase.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/comments.h"
#include "core/kb/claims.h"
#include "core/kb/source_file.h"
#include "core/kernel/statements.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <set>

namespace kshelf::audit {
namespace {

/// The lines of comments and docstrings that an export would have cut.
std::set<int> claimingProse(const Subject& subject) {
    std::vector<Span> docstrings;
    for (const Statement& statement : subject.file.code()->statements) {
        if (!statement.parent)
            std::ranges::copy(docstringsIn(statement), std::back_inserter(docstrings));
    }
    std::set<int> lines;
    for (const Span cut : claimsIn(subject.file.text(), Comments(subject.file.text()), docstrings))
        lines.insert(subject.lines.lineAt(cut.begin));
    return lines;
}

void check(const Subject& subject, Outcome& outcome) {
    ++outcome.examined;
    const std::set<int> prose = claimingProse(subject);
    for (int line = 1; line <= subject.lines.count(); ++line) {
        const std::string_view text = subject.lines.text(line);
        std::string message;
        if (hasStampLabel(text))
            message = phrase("this stamp vouches for another file's code");
        else if (hasProvenanceMarker(text))
            message = phrase("this provenance marker belongs to a sample");
        else if (prose.contains(line) ? claimsResult(std::string(text) + '\n')
                                      : boost::contains(text, "VALIDATED") && holdsFormalClaim(text))
            message = phrase("this claims a validation, which a copy does not inherit");
        if (!message.empty())
            subject.report(outcome,
                           {{subject.lines.span(line).end - trimStart(text).size(), subject.lines.span(line).end}},
                           message);
    }
}

} // namespace

WrapperCheck inheritedClaim() {
    return {
        {.name = "inherited-claim",
         .summary = phrase("A file carries a sample's validation claim, provenance marker or stamp."),
         .reason = phrase("Validation belongs to one file on one target. In a copy, the same words claim a run that "
                          "never happened."),
         .remedy = phrase("Delete the line. `kshelf export` leaves such lines out.")},
        check};
}

} // namespace kshelf::audit
