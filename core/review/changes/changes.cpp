#include "core/review/changes/changes.h"

#include "core/base/git.h"
#include "core/base/regex.h"
#include "core/base/work.h"
#include "core/review/changes/base_tree.h"
#include "core/review/changes/rules.h"

#include <QString>

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <filesystem>

namespace kshelf {
namespace {

auto orderOf(const Finding& finding) {
    return std::tie(finding.path, finding.line, finding.column, finding.rule);
}

/// Fingerprints that also hold their message's words. Both sides were worded by this release, so those can be compared.
std::vector<Fingerprint> printsOf(const Findings& findings, const Snapshot& snapshot,
                                  const std::map<std::string, std::string>& renames) {
    static const Regex word(R"([^\W\d]+)");
    std::map<std::string, std::string> newNames = renames;
    for (const auto& [then, now] : renames)
        newNames.emplace(std::filesystem::path(then).filename(), std::filesystem::path(now).filename());
    auto prints = fingerprintsOf(findings, snapshot);
    for (std::size_t i = 0; i < prints.size(); ++i) {
        Fingerprint& print = prints[i];
        QString rest = QString::fromStdString(findings[i].message);
        for (std::string& subject : print.subjects) {
            rest.remove(QString::fromStdString(subject));
            subject = newNames.contains(subject) ? newNames.at(subject) : subject;
        }
        std::ranges::sort(print.subjects);
        for (const Strings& match : word.all(rest.toStdString()))
            print.subjects.push_back(match[0]);
        print.path = renames.contains(print.path) ? renames.at(print.path) : print.path;
    }
    return prints;
}

/// Pairs today's findings with the base's: first on lines of the same text, then wherever they stand, since rewording
/// a line does not make its finding new.
void compareFindings(const Findings& then, const Findings& now, const Branch& branch, Changes& changes) {
    auto printsThen = printsOf(then, *branch.before().snapshot, branch.renames());
    auto printsNow = printsOf(now, *branch.after().snapshot, {});
    std::multiset<Fingerprint> unpaired(printsThen.begin(), printsThen.end());
    const auto pair = [&](const Fingerprint& print) {
        const auto found = unpaired.find(print);
        return found != unpaired.end() && (unpaired.erase(found), true);
    };
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (!pair(printsNow[i]))
            left.push_back(i);
    }
    for (Fingerprint print : std::exchange(unpaired, {})) {
        print.lineHash.clear();
        unpaired.insert(std::move(print));
    }
    for (const std::size_t i : left) {
        printsNow[i].lineHash.clear();
        if (!pair(printsNow[i]))
            changes.newFindings.push_back(now[i]);
    }
    changes.mendedCount = unpaired.size();
}

/// A kernel file that git ignores is no part of the branch.
Result<Catalogue> withoutIgnoredFiles(Catalogue catalogue) {
    return Git(catalogue.snapshot->folder()).ignored({"."}).map([&](Strings ignored) {
        std::ranges::sort(ignored);
        std::erase_if(catalogue.samples, [&](const Sample& sample) {
            return sample.row == nullptr && std::ranges::binary_search(ignored, sample.path());
        });
        return std::move(catalogue);
    });
}

} // namespace

bool Changes::isNew(const Finding& finding) const {
    const auto there = std::ranges::equal_range(newFindings, orderOf(finding), {}, orderOf);
    return std::ranges::count(there, finding.message, &Finding::message) > 0;
}

std::string Changes::describeBase() const {
    return phrase("{} (merge base {})", ref, commit.substr(0, 12));
}

std::string Changes::summary() const {
    Strings parts;
    if (isQuiet())
        parts.push_back(phrase("No state, code or coverage has changed, and no finding is new."));
    else
        parts.push_back(phrase("New findings: {}. States moved: {}. Files changed: {}. Coverage lost: {}, gained: {}.",
                               newFindings.size(), states.size(), code.size(),
                               std::ranges::count(coverage, false, &CoverageChange::isGain),
                               std::ranges::count(coverage, true, &CoverageChange::isGain)));
    if (mendedCount > 0)
        parts.push_back(phrase("Findings that are gone: {}.", mendedCount));
    return boost::join(parts, " ");
}

Result<Changes> changesSince(const std::string& ref, const Catalogue& catalogue, const Outcomes& outcomes,
                             const CheckOptions& options, Progress* progress) {
    const auto base = BaseTree::of(*catalogue.snapshot, ref);
    const auto after = base ? withoutIgnoredFiles(catalogue) : Failure(base.error());
    if (!after)
        return Failure(after.error());
    const auto snapshot = std::make_shared<const Snapshot>(base->folder());
    const Catalogue before = analysed(catalogueOf(snapshot, progress), progress);
    auto renames = base->renames(*snapshot, *catalogue.snapshot);
    if (!renames)
        return Failure(renames.error());
    if (progress != nullptr && progress->cancelled)
        return refusal({});
    const Branch branch(before, *after, std::move(*renames));
    Changes changes{ref, base->commit(), stateChangesOf(branch), codeChangesOf(branch), coverageChangesOf(branch)};
    for (const changes::ChangeCheck& check : changes::allChecks()) {
        if (options.rules.empty() || contains(options.rules, check.rule.name))
            check.run(branch, changes.outcomes.emplace_back(Outcome{check.rule}));
    }
    // A base without a knowledge base has no findings.
    const Findings then = findingsOf(checkKnowledgeBase(*snapshot, options, progress).value_or(Outcomes()));
    Findings now = findingsOf(outcomes);
    std::erase_if(now, [&](const Finding& finding) { return !base->covers(finding.path); });
    compareFindings(then, now, branch, changes);
    std::ranges::move(findingsOf(changes.outcomes), std::back_inserter(changes.newFindings));
    std::ranges::stable_sort(changes.newFindings, {}, orderOf);
    return changes;
}

} // namespace kshelf
