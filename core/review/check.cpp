#include "core/review/check.h"

#include "core/base/files.h"
#include "core/base/work.h"
#include "core/checks/integrity/rules.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/review/changes/rules.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {

Rules checkRules() {
    Rules rules = rulesOf(integrity::allChecks());
    std::ranges::copy(kernelRules(), std::back_inserter(rules));
    return rules;
}

Rules changeRules() {
    return rulesOf(changes::allChecks());
}

Result<Outcomes> checkKnowledgeBase(const Snapshot& snapshot, const CheckOptions& options, Progress* progress) {
    if (!snapshot.isKnowledgeBase())
        return badInput(
            phrase("is no knowledge base: it has neither {} nor {}", layout::topologyMap, layout::kernelIndex),
            snapshot.folder());
    Strings known;
    for (const Rules& rules : {checkRules(), changeRules()})
        std::ranges::transform(rules, std::back_inserter(known), &Rule::name);
    if (const auto unknown =
            std::ranges::find_if(options.rules, [&](const std::string& name) { return !contains(known, name); });
        unknown != options.rules.end())
        return badInput(
            phrase("\"{}\" is no rule for a knowledge base. The rules are: {}", *unknown, boost::join(known, ", ")));
    const auto isWanted = [&](const Rule& rule) {
        return (options.rules.empty() || contains(options.rules, rule.name)) &&
               (progress == nullptr || !progress->cancelled);
    };

    const integrity::Subject subject(snapshot, options.ignored);
    Outcomes outcomes;
    for (const integrity::IntegrityCheck& check : integrity::allChecks()) {
        if (isWanted(check.rule))
            check.run(subject, outcomes.emplace_back(Outcome{check.rule}));
    }
    if (std::ranges::any_of(kernelRules(), isWanted)) {
        for (Outcome& outcome : checkKernels(subject.pythonFiles(), options.platform.get())) {
            if (isWanted(outcome.rule))
                outcomes.push_back(std::move(outcome));
        }
    }
    return outcomes;
}

SourcePtr sourceOf(const Snapshot& snapshot, const Finding& finding) {
    if (!leavesFolder(finding.path))
        return snapshot.file(finding.path);
    const bool inSibling = finding.path.starts_with("../pypto-");
    const std::string root =
        inSibling ? finding.path.substr(0, finding.path.find('/', 3)) : snapshot.repository().value_or("");
    return snapshot.fileBelow(root, finding.path);
}

std::vector<Fingerprint> fingerprintsOf(const Findings& findings, const Snapshot& snapshot) {
    return fingerprintsOf(findings, [&](const Finding& finding) { return sourceOf(snapshot, finding); });
}

} // namespace kshelf
