#include "core/evidence/evidence.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/evidence/dependencies.h"
#include "core/kb/claims.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

std::string nameOf(const SourceFile& file) {
    return fs::path(file.path()).filename().string();
}

Strings cautionsAbout(const SourceFile& file) {
    Strings cautions;
    if (!file.encoding().isPlainUtf8() && !file.stamp().recorded.empty())
        cautions.push_back(phrase(
            "{} is saved as {}. Its stamp is compared with the decoded text here; upstream's checker will disagree.",
            nameOf(file), encodingName(file.encoding())));
    if (file.stamp().cover == StampCover::AllButToolkitIncludes)
        cautions.push_back(phrase(
            "The stamp of {} is of the older kind, which skips preprocessor lines. It cannot show that an #include is unchanged, or that no #define was removed.",
            nameOf(file)));
    if (const auto& record = file.header().record; record && (record->target.empty() || record->date.empty()))
        cautions.push_back(phrase("The record of {} lacks a target or a date.", nameOf(file)));
    if (const HeaderPart* note = file.header().restampNote())
        cautions.push_back(phrase("The stamp of {} was moved without a new run, which is weaker evidence. {}: {}",
                                  nameOf(file), note->label, squeeze(note->text)));
    return cautions;
}

void addGapsOf(const SourceFile& file, std::vector<Gap>& gaps) {
    const auto add = [&](Gap::Kind kind, int line, std::string text) {
        gaps.push_back({kind, file.path(), line, std::move(text)});
    };
    if (const Error* problem = file.problem()) {
        add(Gap::Kind::File, 0, phrase("{} cannot be checked ({})", nameOf(file), problem->cause));
        return;
    }
    if (const Error* error = syntaxErrorIn(file))
        add(Gap::Kind::File, error->line,
            phrase("{} does not parse (line {}: {})", nameOf(file), error->line, error->cause));
    if (file.stamp().state == HashState::Mismatch)
        add(Gap::Kind::Change, 0, phrase("the code of {} has changed since it was stamped", nameOf(file)));
    else if (file.stamp().state == HashState::Absent)
        add(Gap::Kind::Stamp, 0, phrase("there is no stamp in {}", nameOf(file)));
    else if (file.stamp().cover == StampCover::AllButDirectives)
        add(Gap::Kind::Stamp, 0,
            phrase(
                "the stamp of {} is of the older kind, which skips preprocessor lines, so it cannot show that they are unchanged",
                nameOf(file)));
}

std::vector<Gap> gapsOfRecord(const SourceFile& file, const RecordReading& reading) {
    const Header& header = file.header();
    const bool hasStatus = std::ranges::count(header.parts, HeaderPart::Kind::Status, &HeaderPart::kind) > 0;
    std::vector<Gap> gaps;
    for (const Doubt& doubt : header.record || hasStatus ? reading.doubts : std::vector<Doubt>())
        gaps.push_back({Gap::Kind::Record, file.path(), doubt.line,
                        phrase("the record of {} is not understood as a pass: {}", nameOf(file), doubt.reason)});
    if (gaps.empty() && (!header.record || (!hasStatus && reading.reported == Reported::Nothing)))
        gaps.push_back({Gap::Kind::Record, file.path(), 0,
                        phrase("{} has no validation record in its first {} lines", nameOf(file), claimLines)});
    return gaps;
}

std::vector<Gap> gapsOfClaim(const KernelRow& row, const std::vector<SourcePtr>& files, std::vector<Gap> ofRecord) {
    std::vector<Gap> gaps = std::move(ofRecord);
    if (row.path.empty())
        gaps.push_back({.text = phrase("the row cites no sample")});
    if (!row.wellFormed)
        gaps.push_back({.kind = Gap::Kind::Cells,
                        .text = phrase("the row has the wrong number of cells, so a citation may be lost")});
    for (const SourcePtr& file : files)
        addGapsOf(*file, gaps);
    std::ranges::stable_partition(gaps, [](const Gap& gap) { return gap.kind == Gap::Kind::Change; });
    return gaps;
}

std::string whyValidated(bool hasAccuracyResult) {
    return hasAccuracyResult
               ? phrase(
                     "The index claims it, the record is a pass, and every file that it depends on matches its stamp.")
               : phrase("The index claims it and every stamp matches, but the record gives no accuracy result.");
}

Standing standingOfRow(const KernelRow* row, const Evidence& evidence) {
    if (row == nullptr)
        return {State::Unindexed,
                phrase("No index row names this file, so nothing vouches for it, whatever its header says.")};
    if (row->claim == Claim::Study)
        return {State::Study,
                phrase("The index lists it for study. It proves nothing, and passes nothing on to a copy.")};
    if (row->claim == Claim::Other)
        return {State::Excluded,
                phrase("The index gives its state as \"{}\", which is neither validated nor study.", row->stateText)};
    if (evidence.gaps.empty())
        return {State::Validated, whyValidated(evidence.hasAccuracyResult)};
    constexpr std::size_t mostListed = 4;
    Strings texts;
    for (const Gap& gap : evidence.gaps)
        texts.push_back(gap.text);
    if (texts.size() > mostListed) {
        texts.resize(mostListed);
        texts.push_back(phrase("and {} more", evidence.gaps.size() - mostListed));
    }
    return {evidence.gaps.front().kind == Gap::Kind::Change ? State::Stale : State::Unproven,
            phrase("The index claims validation, but {}.", boost::join(texts, "; "))};
}

std::vector<KernelEvidence> evidenceOfKernels(const std::vector<const Kernel*>& kernels, const Standing& ofFile,
                                              const RecordReading& reading, bool recordPasses) {
    std::map<std::string_view, const Kernel*> lastOfName;
    for (const Kernel* kernel : kernels)
        lastOfName[kernel->name] = kernel;
    std::vector<KernelEvidence> all;
    for (const Kernel* kernel : kernels) {
        const bool isSole = lastOfName.size() == 1;
        const KernelMention mention =
            isSole ? KernelMention{reading.reported, reading.results} : reading.kernels.at(kernel->name);
        // Of two definitions of one name, only the last can have run.
        const bool isReplaced = lastOfName.at(kernel->name) != kernel;
        KernelEvidence own{ofFile, kernel};
        own.words = mention.words;
        if (recordPasses && (isReplaced || (!isSole && mention.reported == Reported::Nothing)))
            own.coverage = Coverage::LeftOut;
        else if (recordPasses)
            own.coverage = isSole ? Coverage::Sole : Coverage::Named;
        own.hasAccuracyResult = recordPasses && !isReplaced && mention.reported == Reported::Accuracy;
        if (own.state == State::Validated && own.coverage == Coverage::LeftOut) {
            own.state = State::Unproven;
            own.why =
                isReplaced
                    ? phrase("The file is validated, but a later definition of {} replaces this one.", kernel->name)
                    : phrase("The file is validated, but its record gives no result for {}.", kernel->name);
        } else if (own.state == State::Validated) {
            own.why = whyValidated(own.hasAccuracyResult);
        }
        all.push_back(std::move(own));
    }
    return all;
}

/// `files` starts with the sample, unless the row cites none.
Evidence evidenceFrom(const KernelRow* row, std::vector<SourcePtr> files) {
    Evidence evidence;
    evidence.files = std::move(files);
    evidence.hash = evidence.files.empty() ? HashState::Unreadable : HashState::Match;
    for (const SourcePtr& file : evidence.files) {
        evidence.hash = std::max(evidence.hash, file->stamp().state);
        std::ranges::move(cautionsAbout(*file), std::back_inserter(evidence.cautions));
    }
    const SourceFile* sample = row == nullptr || !row->path.empty() ? evidence.files.front().get() : nullptr;
    const auto kernels = sample != nullptr && sample->code() ? sample->code()->kernels() : std::vector<const Kernel*>();
    RecordReading reading;
    std::vector<Gap> ofRecord;
    if (sample != nullptr && sample->problem() == nullptr) {
        Strings names;
        for (const Kernel* kernel : kernels)
            names.push_back(kernel->name);
        reading = readRecord(sample->header(), nameOf(*sample), names);
        ofRecord = gapsOfRecord(*sample, reading);
    }
    const bool recordPasses = ofRecord.empty();
    evidence.hasAccuracyResult = recordPasses && reading.reported == Reported::Accuracy;
    if (row != nullptr && row->claim == Claim::Validated)
        evidence.gaps = gapsOfClaim(*row, evidence.files, std::move(ofRecord));
    static_cast<Standing&>(evidence) = standingOfRow(row, evidence);
    evidence.kernels = evidenceOfKernels(kernels, evidence, reading, recordPasses);
    return evidence;
}

/// One for each row of a snapshot.
struct EvidenceCache {
    explicit EvidenceCache(const Snapshot& snapshot) : rows(snapshot.rows().size()) {}
    std::vector<Lazy<Evidence>> rows;
};

} // namespace

const char* coverageName(Coverage coverage) {
    constexpr std::array names{"no-record", "sole", "named", "left-out"};
    return names.at(static_cast<std::size_t>(coverage));
}

Strings Evidence::reservations() const {
    Strings words;
    if (state != State::Validated)
        return words;
    if (!hasAccuracyResult)
        words.push_back(phrase("no accuracy result"));
    const auto covered = std::ranges::count(kernels, State::Validated, &KernelEvidence::state);
    if (covered != std::ssize(kernels))
        words.push_back(phrase("covers {} of {} kernels", covered, kernels.size()));
    return words;
}

const Evidence& evidenceFor(const Snapshot& snapshot, const KernelRow& row) {
    return snapshot.derived<EvidenceCache>().rows.at(&row - snapshot.rows().data()).get([&] {
        return evidenceFrom(&row, withDependencies(snapshot, row.citedFiles));
    });
}

Evidence evidenceWithoutRow(const SourcePtr& file) {
    return evidenceFrom(nullptr, {file});
}

std::vector<std::pair<const KernelRow*, const Evidence*>> claimedRows(const Snapshot& snapshot) {
    std::vector<std::pair<const KernelRow*, const Evidence*>> rows;
    for (const KernelRow& row : snapshot.rows()) {
        if (row.claim == Claim::Validated)
            rows.emplace_back(&row, nullptr);
    }
    forEachInParallel(rows.size(), [&](std::size_t i) { rows[i].second = &evidenceFor(snapshot, *rows[i].first); });
    return rows;
}

Strings claimedFiles(const Snapshot& snapshot) {
    std::set<std::string> paths;
    for (const auto& [row, evidence] : claimedRows(snapshot)) {
        for (const SourcePtr& file : evidence->files)
            paths.insert(file->path());
    }
    return {paths.begin(), paths.end()};
}

const KernelEvidence* evidenceOf(const Evidence& evidence, const Kernel& kernel) {
    // They point into one list, in its order.
    const auto found = std::ranges::lower_bound(evidence.kernels, &kernel, {}, &KernelEvidence::kernel);
    return found != evidence.kernels.end() && found->kernel == &kernel ? &*found : nullptr;
}

Standing standingOf(const Evidence& evidence, const Kernel* kernel) {
    if (const KernelEvidence* own = kernel != nullptr ? evidenceOf(evidence, *kernel) : nullptr)
        return {own->state, own->why};
    if (kernel != nullptr && evidence.state == State::Validated)
        return {State::Unproven, phrase("The file is validated, but its record gives no result for {}.", kernel->name)};
    return {evidence.state, evidence.why};
}

std::string describeHash(const SourceFile& file) {
    if (const Error* problem = file.problem())
        return problem->cause;
    if (file.stamp().state != HashState::Match)
        return file.stamp().state == HashState::Mismatch ? phrase("changed since it was stamped")
                                                         : phrase("has no stamp");
    return file.stamp().cover == StampCover::All ? phrase("matches its stamp")
                                                 : phrase("matches its stamp, which skips preprocessor lines");
}

std::string describeSdk(const Record& record) {
    return record.namesSdk ? phrase("See the record") : phrase("Not recorded");
}

std::string rerunReminder() {
    return phrase(
        "Re-run it on your own target and SDK. A record covers one file on its recorded target, never a copy.");
}

} // namespace kshelf
