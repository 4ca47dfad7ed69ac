#include "core/kb/layout.h"
#include "core/review/changes/rules.h"

#include <algorithm>

namespace kshelf::changes {
namespace {

/// A stale sample may be mended without a run, by going back to the code that was stamped.
bool isRestored(const Sample& then, const Sample& now, const Branch& branch) {
    return then.evidence.state == State::Stale && std::ranges::all_of(then.evidence.gaps, [&](const Gap& gap) {
               const auto file = std::ranges::find(now.evidence.files, branch.pathNow(gap.path), &SourceFile::path);
               return gap.kind == Gap::Kind::Change && file != now.evidence.files.end();
           });
}

bool isPromoted(const Sample& sample, const Sample* then, const Branch& branch) {
    if (!claimsValidation(then))
        return true;
    // A moved stamp has a rule of its own.
    return sample.evidence.state == State::Validated && then->evidence.state != State::Validated &&
           !isRestored(*then, sample, branch) &&
           std::ranges::none_of(sample.evidence.files,
                                [&](const SourcePtr& file) { return isRestamped(*file, branch); });
}

/// What a record says, whichever kernels and files it names.
std::string gistOf(const Sample& sample) {
    const Strings names = sample.kernelNames();
    std::string gist;
    const std::string text = squeeze(sample.source->header().record.value_or(Record()).text);
    for (const std::string_view word : split(text, ' ')) {
        if (!word.ends_with(".py") && !contains(names, word))
            gist += word;
    }
    return gist;
}

/// In a file that stays validated, new words can make the old record cover another kernel.
void checkKernels(const Sample& then, const Sample& now, Outcome& outcome) {
    if (then.evidence.state != State::Validated || hasNewRun(then, now))
        return;
    for (const KernelEvidence& kernel : now.evidence.kernels) {
        const auto wasLeftOut = [&](const KernelEvidence& old) {
            return old.kernel->name == kernel.kernel->name && old.state != State::Validated;
        };
        const auto wasCovered = [&](const KernelEvidence& old) {
            return old.kernel->name == kernel.kernel->name && old.state == State::Validated;
        };
        if (kernel.state == State::Validated && std::ranges::any_of(then.evidence.kernels, wasLeftOut) &&
            std::ranges::none_of(then.evidence.kernels, wasCovered))
            outcome.report(now.path(), kernel.kernel->line, 0,
                           phrase("`{}` is now validated, but its record tells of no new run", kernel.kernel->name));
    }
}

void checkSamples(const Branch& branch, Outcome& outcome) {
    std::map<std::string, const Sample*> recordsThen;
    for (const Sample& sample : branch.before().samples) {
        if (sample.source->header().record)
            recordsThen.emplace(gistOf(sample), &sample);
    }
    for (const Sample& sample : branch.after().samples) {
        if (!claimsValidation(&sample))
            continue;
        ++outcome.examined;
        const Sample* then = branch.sampleThen(sample.path());
        if (then != nullptr)
            checkKernels(*then, sample, outcome);
        if (sample.row->path.empty() || !isPromoted(sample, then, branch))
            continue;
        const auto report = [&](std::string message) {
            outcome.report(layout::kernelIndex, sample.row->line, 0, std::move(message));
        };
        if (!sample.source->header().record)
            report(phrase("{} is now listed as validated, but has no record", sample.path()));
        else if (then != nullptr && !hasNewRun(*then, sample))
            report(phrase("{} was {} and is now listed as validated, but its record tells of no new run", sample.path(),
                          stateName(then->evidence.state)));
        else if (const auto original = recordsThen.find(gistOf(sample)); original != recordsThen.end())
            report(phrase("{} is now listed as validated, with the record that {} already had", sample.path(),
                          original->second->path()));
    }
}

bool hasNewRecord(const Pattern& pattern, const Pattern* then, const Branch& branch) {
    const auto known =
        then != nullptr ? branch.before().snapshot->recordsOf(*then) : std::vector<const PatternRecord*>();
    const auto isNew = [&](const PatternRecord* record) {
        return std::ranges::none_of(known, [&](const PatternRecord* old) {
            return old->target == record->target && old->result == record->result;
        });
    };
    const auto wasRun = [&](const std::string& path) {
        const Sample* now = branch.sampleNow(path);
        const Sample* old = branch.sampleThen(path);
        return now != nullptr && old != nullptr && now->evidence.state == State::Validated && hasNewRun(*old, *now);
    };
    return std::ranges::any_of(branch.after().snapshot->recordsOf(pattern), isNew) ||
           !newEvidenceOf(pattern, branch).empty() ||
           std::ranges::any_of(citationsOf(*branch.after().snapshot, pattern), wasRun);
}

void checkPatterns(const Branch& branch, Outcome& outcome) {
    for (const Pattern& pattern : branch.after().snapshot->patterns()) {
        const Pattern* then = branch.patternThen(pattern.path);
        const PatternLevel levelThen = then != nullptr ? then->level : PatternLevel::Conceptual;
        if (pattern.path.empty() || pattern.level == PatternLevel::Conceptual)
            continue;
        ++outcome.examined;
        if (pattern.level < levelThen && !hasNewRecord(pattern, then, branch))
            outcome.report(layout::patternIndex, pattern.line, 0,
                           phrase("{} was {} and is now {}, with no new record and no new evidence", pattern.path,
                                  patternLevelName(levelThen), patternLevelName(pattern.level)));
    }
}

} // namespace

ChangeCheck promotionWithoutRecord() {
    return {
        {.name = "promotion-without-record",
         .severity = Severity::Warning,
         .summary = phrase("A sample or a pattern became validated with no new record."),
         .reason = phrase("What was not enough at the base is not enough now. Only the word in the index has changed."),
         .remedy = phrase("Run it and add the record of that run, or leave its state as it was.")},
        [](const Branch& branch, Outcome& outcome) {
            checkSamples(branch, outcome);
            checkPatterns(branch, outcome);
        }};
}

} // namespace kshelf::changes
