#include "core/review/changes/rules.h"

#include "core/base/regex.h"
#include "core/checks/integrity/artifacts.h"
#include "core/kb/links.h"

#include <QString>

#include <algorithm>

namespace kshelf::changes {
namespace {

void addFigures(std::string_view text, std::set<double>& figures) {
    // An error or a time. A whole number alone may be part of any rewording, as in "16-row tiles".
    static const Regex figure(
        R"((?<![\w.])\d+(?:(?:\.\d+)?[eE][-+]?\d+|\.\d+|(?=\s*[uµμm]s\b))|(?<=diff[ =]|diff = )\d+\b(?![.\d]\d))");
    for (const Strings& match : figure.all(text))
        figures.insert(QString::fromStdString(match[0]).toDouble());
}

/// "Ascend a5 NPU" and "a5" are one target.
Strings chipOf(const Record& record) {
    Strings words = wordsOf(record.target);
    std::erase_if(words, [](const std::string& word) { return isOneOf(word, {"ascend", "npu"}); });
    return words;
}

} // namespace

std::vector<ChangeCheck> allChecks() {
    return {restampWithoutRecord(), promotionWithoutRecord(), patternEvidenceLost(), constraintUnrouted()};
}

bool claimsValidation(const Sample* sample) {
    return sample != nullptr && sample->row != nullptr && sample->row->claim == Claim::Validated;
}

bool hasNewRun(const Sample& then, const Sample& now) {
    const auto& old = then.source->header().record;
    const auto& record = now.source->header().record;
    if (!record || !old)
        return record.has_value();
    if (record->date > old->date || chipOf(*record) != chipOf(*old))
        return true;
    std::set<double> known;
    addFigures(old->text, known);
    // A note on a moved stamp says itself that nothing ran.
    for (const HeaderPart& note : now.source->header().notes())
        addFigures(note.isRestampNote() ? note.label + ' ' + note.text : "", known);
    std::set<double> figures;
    for (const KernelEvidence& kernel : now.evidence.kernels) {
        for (const std::string& words : kernel.words)
            addFigures(words, figures);
    }
    return record->date == old->date && !std::ranges::includes(known, figures);
}

bool isRestamped(const SourceFile& file, const Branch& branch) {
    const SourcePtr then = branch.fileThen(file.path());
    return then && file.stamp().state == HashState::Match && file.stamp().recorded != then->stamp().recorded &&
           (file.stamp().actual != then->stamp().actual || then->stamp().state == HashState::Mismatch);
}

std::set<std::string> citationsOf(const Snapshot& snapshot, const Pattern& pattern) {
    std::set<std::string> citations;
    const SourcePtr page = snapshot.file(pattern.path);
    for (const markdown::Link& link : page->page().links) {
        if (LinkEnd end = followLink(snapshot, pattern.path, link.target); end.path.starts_with("examples/"))
            citations.insert(std::move(end.path));
    }
    for (const markdown::CodeSpan& span : page->page().pathSpans) {
        if (integrity::citesArtifact(span))
            citations.insert(span.text);
    }
    return citations;
}

Strings newEvidenceOf(const Pattern& pattern, const Branch& branch) {
    const Pattern* then = branch.patternThen(pattern.path);
    const auto known = then != nullptr ? citationsOf(*branch.before().snapshot, *then) : std::set<std::string>();
    Strings evidence;
    for (const std::string& path : citationsOf(*branch.after().snapshot, pattern)) {
        const Sample* sample = branch.sampleNow(path);
        const bool isEvidence =
            sample != nullptr ? sample->evidence.state == State::Validated : !path.starts_with("examples/");
        if (isEvidence && !known.contains(branch.pathThen(path)))
            evidence.push_back(path);
    }
    return evidence;
}

} // namespace kshelf::changes
