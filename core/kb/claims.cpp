#include "core/kb/claims.h"

#include "core/base/regex.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf {

bool claimsResult(std::string_view text) {
    static const Regex claim(R"((?i)STATUS:\s*VALIDATED|max_abs_diff\s*=|\bPASS\b\.\s|verified on .* NPU)");
    // Nearly every line lacks these, which is much cheaper to see.
    const std::string lowered = lower(text);
    const bool mayClaim = boost::contains(lowered, "validated") || boost::contains(lowered, "max_abs_diff") ||
                          boost::contains(lowered, "pass.") || boost::contains(lowered, "verified on");
    return mayClaim && claim.finds(text);
}

bool hasProvenanceMarker(std::string_view text) {
    return boost::contains(lower(text), "sample provenance");
}

bool hasStampLabel(std::string_view text) {
    return boost::contains(lower(text), "validated-code-sha256");
}

bool claimsValidation(std::string_view cell) {
    static const Regex disclaimer(
        R"((?i)(?:\b(?:not|never|no longer|to be|being|un|non|was|formerly|previously)|n['’]t))"
        R"((?:[\s-]+(?:yet|been|be|fully|re))*[\s-]+validated\b)");
    static const Regex claim(R"((?i)\bvalidated\b(?!\s*\?))");
    return claim.finds(disclaimer.replaced(cell, ""));
}

} // namespace kshelf
