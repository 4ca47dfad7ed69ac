#include "core/review/rule_catalogue.h"

#include "core/base/phrase.h"
#include "core/deliver/audit/audit.h"
#include "core/deliver/workspace/status.h"
#include "core/review/check.h"
#include "core/run/dry_run.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {

std::vector<CataloguedRule> allRules() {
    std::vector<CataloguedRule> all;
    const auto add = [&](const char* command, const Rules& rules) {
        for (const Rule& rule : rules) {
            const auto known =
                std::ranges::find_if(all, [&](const CataloguedRule& each) { return each.rule.name == rule.name; });
            (known != all.end() ? *known : all.emplace_back(CataloguedRule{rule})).commands.emplace_back(command);
        }
    };
    add("check", checkRules());
    add("check --base", changeRules());
    add("audit", auditRules());
    add("status", statusRules());
    add("status", auditRules());
    add("run", run::dryRunRules());
    return all;
}

Result<CataloguedRule> ruleNamed(const std::string& name) {
    Strings names;
    for (const CataloguedRule& each : allRules()) {
        if (each.rule.name == name)
            return each;
        names.push_back(each.rule.name);
    }
    return badInput(phrase("there is no rule \"{}\". The rules are: {}", name, boost::join(names, ", ")));
}

} // namespace kshelf
