#include "core/review/rule_catalogue.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/deliver/audit/audit.h"
#include "core/deliver/workspace/status.h"
#include "core/review/check.h"

namespace kshelf {

std::vector<CataloguedRule> allRules() {
    std::vector<CataloguedRule> all;
    const auto add = [&](const char* command, const Rules& rules) {
        for (const Rule& rule : rules) {
            CataloguedRule* known =
                findIf(all, [&](const CataloguedRule& each) { return each.rule.name == rule.name; });
            (known != nullptr ? *known : all.emplace_back(CataloguedRule{rule})).commands.emplace_back(command);
        }
    };
    add("check", checkRules());
    add("audit", auditRules());
    add("status", statusRules());
    add("status", auditRules());
    return all;
}

Result<CataloguedRule> ruleNamed(const std::string& name) {
    Strings names;
    for (const CataloguedRule& each : allRules()) {
        if (each.rule.name == name)
            return each;
        names.push_back(each.rule.name);
    }
    return badInput(phrase("there is no rule \"{}\". The rules are: {}", name, join(names, ", ")));
}

} // namespace kshelf
