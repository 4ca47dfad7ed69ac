#include "core/base/rule.h"

#include "core/base/phrase.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace kshelf {

const char* verdictName(Verdict verdict) {
    constexpr std::array names{"ok", "fail", "skip"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string verdictTitle(Verdict verdict) {
    return verdict == Verdict::Ok ? phrase("Passed") : verdict == Verdict::Fail ? phrase("Failed") : phrase("Skipped");
}

Finding& Outcome::report(std::string path, int line, int column, std::string message) {
    findings.push_back({rule.name, rule.severity, std::move(path), line, std::move(message), column, rule.remedy});
    return findings.back();
}

Finding& Outcome::report(std::string path, Range range, std::string message) {
    Finding& finding = report(std::move(path), range.begin.line, range.begin.column, std::move(message));
    finding.end = range.end;
    return finding;
}

Verdict Outcome::verdict() const {
    if (!findings.empty())
        return Verdict::Fail;
    return examined > 0 && !inconclusive ? Verdict::Ok : Verdict::Skip;
}

std::string Outcome::skipReason() const {
    return skipped.empty() && verdict() == Verdict::Skip ? phrase("there is nothing to examine") : skipped;
}

std::string Outcome::account() const {
    if (verdict() == Verdict::Skip)
        return skipReason();
    const std::string counts = phrase("{} examined, {} found", examined, findings.size());
    return skipped.empty() ? counts : phrase("{}; skipped in part: {}", counts, skipped);
}

void Outcome::merge(const Outcome& other) {
    examined += other.examined;
    inconclusive = inconclusive || other.inconclusive;
    if (skipped.empty())
        skipped = other.skipped;
    std::ranges::copy(other.findings, std::back_inserter(findings));
}

Findings findingsOf(const Outcomes& outcomes) {
    Findings findings;
    for (const Outcome& outcome : outcomes)
        std::ranges::copy(outcome.findings, std::back_inserter(findings));
    std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
        return std::tie(a.path, a.line, a.column, a.rule) < std::tie(b.path, b.line, b.column, b.rule);
    });
    return findings;
}

std::size_t countOf(const Findings& findings, Severity severity) {
    return std::count_if(findings.begin(), findings.end(),
                         [&](const Finding& finding) { return finding.severity == severity; });
}

std::string summarise(const Outcomes& outcomes) {
    std::array<std::size_t, 3> severities{};
    std::array<std::size_t, 3> verdicts{};
    for (const Outcome& outcome : outcomes) {
        ++verdicts.at(static_cast<std::size_t>(outcome.verdict()));
        for (const Finding& finding : outcome.findings)
            ++severities.at(static_cast<std::size_t>(finding.severity));
    }
    const auto [errors, warnings, notes] = severities;
    return phrase("{}, {}, {}. Rules: {} passed, {} failed, {} skipped.",
                  errors == 1 ? phrase("1 error") : phrase("{} errors", errors),
                  warnings == 1 ? phrase("1 warning") : phrase("{} warnings", warnings),
                  notes == 1 ? phrase("1 note") : phrase("{} notes", notes), verdicts[0], verdicts[1], verdicts[2]);
}

} // namespace kshelf
