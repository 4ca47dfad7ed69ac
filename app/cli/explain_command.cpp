#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "core/review/rule_catalogue.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Json ruleJson(const CataloguedRule& each) {
    const Rule& rule = each.rule;
    return Json{{"rule", rule.name},         {"severity", severityName(rule.severity)},
                {"commands", each.commands}, {"summary", rule.summary},
                {"reason", rule.reason},     {"remedy", rule.remedy}};
}

void listRules(const Arguments& arguments, Console& console) {
    if (arguments.format() == "json")
        return console.document(formatJson(Json{{"rules", listOf(allRules(), ruleJson)}}));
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
        console.document(formatJson(ruleJson(*found)));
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
