#include "core/kb/layout.h"
#include "core/review/changes/rules.h"

namespace kshelf::changes {
namespace {

bool isValidated(const Sample* sample) {
    return sample != nullptr && sample->evidence.state == State::Validated;
}

/// One sentence for each piece of evidence that the page had at the base and lacks today.
Strings lossesOf(const Pattern& pattern, const Pattern& then, const Branch& branch) {
    const auto cited = citationsOf(*branch.after().snapshot, pattern);
    Strings losses;
    for (const std::string& oldPath : citationsOf(*branch.before().snapshot, then)) {
        const std::string path = branch.pathNow(oldPath);
        const Sample* sample = branch.sampleThen(path);
        if (sample != nullptr && !isValidated(sample))
            continue;
        if (!cited.contains(path))
            losses.push_back(phrase("{} is still listed as {}, but no longer cites {}", pattern.path,
                                    patternLevelName(pattern.level), path));
        else if (sample != nullptr && !isValidated(branch.sampleNow(path)))
            losses.push_back(phrase("{} is still listed as {}, but {}, which it cites, is no longer validated",
                                    pattern.path, patternLevelName(pattern.level), path));
    }
    // Evidence that was replaced is not lost.
    if (newEvidenceOf(pattern, branch).size() >= losses.size())
        losses.clear();
    if (branch.after().snapshot->recordsOf(pattern).size() < branch.before().snapshot->recordsOf(then).size())
        losses.push_back(phrase("{} is still listed as {}, but has lost a row of {}", pattern.path,
                                patternLevelName(pattern.level), layout::validationRecords));
    return losses;
}

void findLostEvidence(const Branch& branch, Outcome& outcome) {
    for (const Pattern& pattern : branch.after().snapshot->patterns()) {
        const Pattern* then = branch.patternThen(pattern.path);
        if (then == nullptr || pattern.path.empty() || then->level == PatternLevel::Conceptual ||
            pattern.level == PatternLevel::Conceptual)
            continue;
        ++outcome.examined;
        for (std::string& loss : lossesOf(pattern, *then, branch))
            outcome.report(layout::patternIndex, pattern.line, 0, std::move(loss));
    }
}

} // namespace

ChangeCheck patternEvidenceLost() {
    return {{.name = "pattern-evidence-lost",
             .severity = Severity::Warning,
             .summary = phrase("A validated pattern has lost evidence that it had."),
             .reason = phrase(
                 "Its scope was judged with that evidence. What remains may support less than the index claims."),
             .remedy = phrase("Restore the evidence, cite other evidence, or mark the pattern as conceptual.")},
            findLostEvidence};
}

} // namespace kshelf::changes
