#include "core/select/evidence.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/kb/claims.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

Evidence withFiles(std::vector<SourcePtr> files) {
    Evidence evidence{.files = std::move(files)};
    evidence.hash = evidence.files.empty() ? HashState::Unreadable : HashState::Match;
    for (const SourcePtr& file : evidence.files) {
        evidence.hash = std::max(evidence.hash, file->stamp().state);
        const std::string name = fs::path(file->path()).filename().string();
        if (!file->encoding().isPlainUtf8() && !file->stamp().recorded.empty())
            evidence.cautions.push_back(phrase(
                "{} is saved as {}. Its stamp is compared with the decoded text here; upstream's checker will disagree.",
                name, encodingName(file->encoding())));
        if (const HeaderPart* note = boost::contains(file->text(), "RE-STAMP") ? file->header().restampNote() : nullptr)
            evidence.cautions.push_back(
                phrase("The stamp of {} was moved without a new run, which is weaker evidence. {}: {}", name,
                       note->label, squeeze(note->text)));
    }
    return evidence;
}

std::string namesWith(const Evidence& evidence, HashState state) {
    Strings names;
    for (const SourcePtr& file : evidence.files) {
        if (file->stamp().state == state)
            names.push_back(fs::path(file->path()).filename().string());
    }
    return boost::join(names, ", ");
}

/// Everything that a claim of validation lacks.
Strings gapsIn(const Evidence& evidence, const KernelRow& row) {
    Strings gaps;
    if (row.path.empty())
        gaps.push_back(phrase("the row cites no sample"));
    else if (evidence.files.front()->problem() == nullptr && !evidence.files.front()->header().record)
        gaps.push_back(phrase("{} has no validation record in its first {} lines",
                              fs::path(row.path).filename().string(), claimLines));
    for (const SourcePtr& file : evidence.files) {
        if (const Error* problem = file->problem())
            gaps.push_back(
                phrase("{} cannot be checked ({})", fs::path(file->path()).filename().string(), problem->cause));
    }
    if (const std::string unstamped = namesWith(evidence, HashState::Absent); !unstamped.empty())
        gaps.push_back(phrase("there is no stamp in {}", unstamped));
    if (!row.wellFormed)
        gaps.push_back(phrase("the row has the wrong number of cells, so a citation may be lost"));
    return gaps;
}

Standing judge(const Evidence& evidence, const KernelRow& row) {
    if (row.claim == Claim::Study)
        return {State::Study,
                phrase("The index lists it for study. It proves nothing, and passes nothing on to a copy.")};
    if (row.claim == Claim::Other)
        return {State::Excluded,
                phrase("The index gives its state as \"{}\", which is neither validated nor study.", row.stateText)};
    const std::string gaps = boost::join(gapsIn(evidence, row), "; ");
    if (const std::string changed = namesWith(evidence, HashState::Mismatch); !changed.empty()) {
        const std::string why =
            phrase("The index claims validation, but the code of {} has changed since it was stamped.", changed);
        return {State::Stale, gaps.empty() ? why : phrase("{} Also, {}.", why, gaps)};
    }
    if (!gaps.empty())
        return {State::Unproven, phrase("The index claims validation, but {}.", gaps)};
    return {State::Validated,
            phrase("The index claims it, the file has a record, and every cited file matches its stamp.")};
}

/// Records call `rmsnorm_k` "rmsnorm". A short form that is another kernel's name is not this one's.
Strings namesFor(const Kernel& kernel, const KernelFile& code) {
    static const Regex suffix(R"(_(?:k|kernel)$)");
    const std::string stem = suffix.replaced(kernel.name, "");
    const bool shared = std::ranges::any_of(code.kernels(), [&](const Kernel* other) {
        return other->name != kernel.name && suffix.replaced(other->name, "") == stem;
    });
    return shared ? Strings{lower(kernel.name)} : Strings{lower(kernel.name), lower(stem)};
}

} // namespace

Evidence evidenceFor(const Snapshot& snapshot, const KernelRow& row) {
    std::vector<SourcePtr> files;
    for (const std::string& path : row.citedFiles)
        files.push_back(snapshot.file(path));
    Evidence evidence = withFiles(std::move(files));
    Standing standing = judge(evidence, row);
    evidence.state = standing.state;
    evidence.why = std::move(standing.why);
    return evidence;
}

Evidence evidenceWithoutRow(const SourcePtr& file) {
    Evidence evidence = withFiles({file});
    evidence.why = phrase("No index row names this file, so nothing vouches for it, whatever its header says.");
    return evidence;
}

const char* coverageName(Coverage coverage) {
    constexpr std::array names{"no-record", "sole", "named", "left-out"};
    return names.at(static_cast<std::size_t>(coverage));
}

Coverage coverageOf(const SourceFile& file, const Kernel& kernel) {
    static const Regex sentenceEnd(R"([.;!]\s+)");
    static const Regex identifier(R"([\w]+)");
    static const Regex setsAside(
        R"(\b(?:also (?:contains|holds|has|includes)|leaves? out|left out|exclud\w+|except|untested|unvalidated|skipped|fail(?:s|ed)|)"
        R"((?:not|never)(?: yet| been)* (?:run|re-run|tested|validated|verified|covered?|checked|measured))\b)");
    const auto& record = file.header().record;
    if (!record || !file.code())
        return Coverage::NoRecord;
    const auto kernels = file.code()->kernels();
    if (kernel.kind != Kernel::Kind::Kernel)
        return Coverage::LeftOut;
    if (kernels.size() == 1)
        return Coverage::Sole;
    // Of two definitions of one name, only the last can have run.
    if (std::ranges::any_of(
            kernels, [&](const Kernel* other) { return other->name == kernel.name && other->line > kernel.line; }))
        return Coverage::LeftOut;

    const Strings names = namesFor(kernel, *file.code());
    const std::string sentences = sentenceEnd.replaced(lower(squeeze(record->text)), "\n");
    Coverage coverage = Coverage::LeftOut;
    for (const std::string_view sentence : splitLines(sentences)) {
        if (std::ranges::none_of(identifier.all(sentence),
                                 [&](const Strings& word) { return contains(names, word[0]); }))
            continue;
        if (setsAside.finds(sentence))
            return Coverage::LeftOut;
        coverage = Coverage::Named;
    }
    return coverage;
}

Standing standingOf(const Evidence& evidence, const Kernel* kernel) {
    if (evidence.state == State::Validated && kernel != nullptr &&
        coverageOf(*evidence.files.front(), *kernel) == Coverage::LeftOut)
        return {State::Unproven,
                phrase("The file is validated, but its record does not name {} among what was checked.", kernel->name)};
    return {evidence.state, evidence.why};
}

std::string describeHash(const SourceFile& file) {
    if (const Error* problem = file.problem())
        return problem->cause;
    const HashState state = file.stamp().state;
    return state == HashState::Match      ? phrase("matches its stamp")
           : state == HashState::Mismatch ? phrase("changed since it was stamped")
                                          : phrase("has no stamp");
}

std::string describeSdk(const Record& record) {
    return record.namesSdk ? phrase("See the record") : phrase("Not recorded");
}

std::string rerunReminder() {
    return phrase(
        "Re-run it on your own target and SDK. A record covers one file on its recorded target, never a copy.");
}

} // namespace kshelf
