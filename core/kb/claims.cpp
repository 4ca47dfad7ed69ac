#include "core/kb/claims.h"

#include "core/base/regex.h"
#include "core/kb/vocabulary.h"

#include <QDate>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace kshelf {
namespace {

/// A maker's name or a chip, which has a digit: "Ascend a5 (950) NPU", "Ascend950PR_9579, CANN 9.2.0".
const std::string targetPattern = [] {
    const std::string word = R"((?:huawei|ascend|atlas|npu|昇腾|(?!\d{4}-)(?:[a-z]+\d|\d{3})\w*+)(?![a-z]))";
    const std::string part = "(?:" + word + R"(|\()" + word + R"(\)))";
    return part + R"((?:[ /-]?)" + part + R"()*(?:,? \(?CANN v?\d[\w.]*\w\)?)?)";
}();
const std::string isoDate = R"(20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d))";
const std::string tick = R"((?:[✓✔✅☑√]\x{FE0F}?|:(?:white|heavy)_check_mark:))";

/// Takes out the forms in which a cell narrows its scope, and leaves the words that say to what.
std::string withoutRestrictions(const std::string& scope) {
    static const Regex partLeftOut(
        R"((?i)[;,]\s*+(?:but |and )?+(?!(?:it|this|that|all|both|the (?:pattern|page|skeleton|sample))\b)([^;]+?) )"
        R"((?:is|are|remains?) (?:conceptual(?: only)?|not(?: covered| validated| tested)?|un(?:tested|validated))\.?(?=;|$))");
    static const Regex exception(
        R"((?i)\b(?:conceptual(?: only)? (?:for|beyond)|(?:(?<=, )|but )not (?:for|with|beyond)|except|excluding|without|limited to|restricted to)\b)");
    std::string rest = scope;
    for (const Strings& match : partLeftOut.all(scope)) {
        if (!speaksOfRun(QString::fromStdString(match[1])))
            boost::replace_first(rest, match[0], ";");
    }
    return exception.replaced(rest, "for");
}

} // namespace

bool claimsResult(std::string_view text) {
    static const Regex claim(R"((?i)STATUS:\s*VALIDATED|max_abs_diff\s*=|\bPASS\b\.\s|verified on .* NPU)");
    return claim.finds(text);
}

bool hasProvenanceMarker(std::string_view text) {
    return boost::contains(lower(text), "sample provenance");
}

bool hasStampLabel(std::string_view text) {
    return boost::contains(lower(text), "validated-code-sha256");
}

std::optional<StatusLine> readStatusLine(std::string_view text) {
    static const Regex form(R"((?is)^\s*STATUS:\s*VALIDATED\s+(?:on\s+)?()" + targetPattern + R"()\s*(?:\(()" +
                            isoDate + R"()(?:\)|(?=[,;]))|(?:[—–,-]+\s*|on\s+)?()" + isoDate + "))(.*)$");
    const auto match = form.first(text);
    if (!match || !QDate::fromString(QString::fromStdString((*match)[2] + (*match)[3]), Qt::ISODate).isValid())
        return std::nullopt;
    return StatusLine{(*match)[1], (*match)[2] + (*match)[3], (*match)[4]};
}

Claim claimOfCell(std::string_view cell) {
    static const Regex validated("(?i)^(?:" + tick + R"(\s*)?validated(?:[\s(),:;@—–-]|\bon\b|)" + tick + '|' +
                                 isoDate + R"(|\b)" + targetPattern + R"()*+\.?$)");
    static const Regex study(R"((?i)^\W*(?:for )?study\b)");
    return validated.finds(trim(cell)) ? Claim::Validated : study.finds(cell) ? Claim::Study : Claim::Other;
}

PatternLevel levelOfCell(std::string_view cell) {
    static const Regex claim("(?is)^(?:" + tick +
                             R"(\s*)?(partial(?:ly)?:? |partly )?validated(?: skeleton)?\b(.*?)[\s.]*)" + tick + "?$");
    const auto match = claim.first(trim(cell));
    if (!match)
        return PatternLevel::Conceptual;
    if ((*match)[1].empty() && (*match)[2].empty())
        return PatternLevel::Validated;
    const QString scope = QString::fromStdString(withoutRestrictions((*match)[2]));
    const Wording wording = wordingOf(scope) == Wording::Result ? Wording::Prose : Wording::Remark;
    return firstUnknownWord(scope, wording).isEmpty() && !scope.contains("validated", Qt::CaseInsensitive)
               ? PatternLevel::Partial
               : PatternLevel::Conceptual;
}

} // namespace kshelf
