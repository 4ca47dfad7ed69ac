#include "core/checks/integrity/rules.h"
#include "core/kb/claims.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::integrity {
namespace {

void findUnscopedClaims(const Subject& subject, Outcome& outcome) {
    for (const SourcePtr& file : subject.pythonFiles()) {
        outcome.examined += file->problem() == nullptr ? 1 : 0;
        auto head = splitLines(file->text());
        head.resize(std::min<std::size_t>(head.size(), claimLines));
        if (std::ranges::any_of(head, [](std::string_view line) { return boost::contains(line, "SAMPLE PROVENANCE"); }))
            continue;
        if (const auto claim = std::ranges::find_if(head, claimsResult); claim != head.end())
            outcome.report(
                file->path(), static_cast<int>(claim - head.begin()) + 1, 0,
                phrase("this claims a result, and the first {} lines hold no `SAMPLE PROVENANCE` marker", claimLines));
    }
}

} // namespace

IntegrityCheck unscopedClaim() {
    return {
        {.name = "unscoped-claim",
         .summary = phrase("A file claims a result without saying that the claim is its own."),
         .reason =
             phrase("Headers are copied along with code. Without the marker, a copy appears to have been validated."),
         .remedy = phrase("Put a `SAMPLE PROVENANCE` comment above the claim, saying that a copy inherits nothing.")},
        findUnscopedClaims};
}

} // namespace kshelf::integrity
