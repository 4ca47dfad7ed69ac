#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "core/review/rule_catalogue.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::cli {
namespace {

Data ruleJson(const CataloguedRule& each) {
    const Rule& rule = each.rule;
    return Data::object()
        .set("rule", rule.name)
        .set("severity", severityName(rule.severity))
        .set("commands", each.commands)
        .set("summary", rule.summary)
        .set("reason", rule.reason)
        .set("remedy", rule.remedy);
}

void listRules(const Arguments& arguments, Console& console) {
    if (arguments.format() == "json")
        return console.document(Data::object().set("rules", listOf(allRules(), ruleJson)).toJson());
    std::vector<StyledLine> rows;
    for (const CataloguedRule& each : allRules())
        rows.push_back({{each.rule.name, Colour::Bold},
                        severityName(each.rule.severity),
                        {boost::join(each.commands, ","), Colour::Dim},
                        each.rule.summary});
    console.table(rows);
}

Result<Exit> explain(const Arguments& arguments, Console& console) {
    const auto name = arguments.one("RULE");
    if (!name) {
        listRules(arguments, console);
        return Exit::Done;
    }
    const auto found = ruleNamed(*name);
    if (!found)
        return Failure(found.error());
    if (arguments.format() == "json") {
        console.document(ruleJson(*found).toJson());
        return Exit::Done;
    }
    const Rule& rule = found->rule;
    console.line({{rule.name, Colour::Bold},
                  {" (" + std::string(severityName(rule.severity)) + "; kshelf " +
                       boost::join(found->commands, ", kshelf ") + ')',
                   Colour::Dim}});
    console.line({rule.summary});
    console.line({{"\nWhy\n", Colour::Bold}, rule.reason});
    console.line({{"\nHow to satisfy it\n", Colour::Bold}, rule.remedy});
    return Exit::Done;
}

} // namespace

Command explainCommand() {
    return {.name = "explain",
            .summary = "Say why a rule exists and how to satisfy it",
            .details = "Examples:\n  kshelf explain\n  kshelf explain stale-stamp",
            .options = {{.name = "RULE", .help = "A rule's name; without one, all rules are listed"}},
            .run = explain};
}

} // namespace kshelf::cli
