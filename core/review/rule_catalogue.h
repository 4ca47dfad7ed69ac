#pragma once

#include "core/base/result.h"
#include "core/base/rule.h"
#include "core/base/text.h"

namespace kshelf {

struct CataloguedRule {
    Rule rule;
    Strings commands; ///< Those that apply it: "check", "check --base", "audit", "status", "run".
};

std::vector<CataloguedRule> allRules();
/// The error lists the names that there are.
Result<CataloguedRule> ruleNamed(const std::string& name);

} // namespace kshelf
