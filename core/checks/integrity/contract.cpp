#include "core/checks/integrity/rules.h"

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

namespace kshelf::integrity {
namespace {

void checkProse(const Snapshot& snapshot, std::optional<long long> version, Outcome& outcome) {
    const SourcePtr prose = snapshot.file("CONTRACT.md");
    if (const Error* problem = prose->problem())
        outcome.report(prose->path(), 0, 0, phrase("{}, so nothing explains the contract", problem->cause));
    else if (version && !Regex(fmt::format(R"((?<![0-9]){}(?![0-9]))", *version)).finds(prose->text()))
        outcome.report(prose->path(), 0, 0, phrase("does not state the contract's version, {}", *version));
}

void checkContract(const Subject& subject, Outcome& outcome) {
    const TopologyMap& map = subject.snapshot().map();
    if (!map.json) {
        outcome.skipped = phrase("the map cannot be read");
        return;
    }
    outcome.examined = 1;
    const SourcePtr file = subject.snapshot().file(layout::topologyMap);
    const auto report = [&](const std::string& key, std::string message) {
        const std::string quoted = '"' + key + '"';
        reportAtWords(*file, boost::contains(file->text(), quoted) ? quoted : "\"contract\"", 0, outcome,
                      std::move(message));
    };
    const Json& block = map.contract();
    if (!block.is_object())
        return report("contract", phrase("has no \"contract\" object"));
    const auto version = integerOf(memberOf(block, "contract_version"));
    if (!version || version != integerOf(memberOf(*map.json, "schema_version")))
        report("contract_version", phrase("\"contract_version\" is not a whole number equal to \"schema_version\""));
    for (const char* key : {"selection_filename", "usage_filename", "consumer"}) {
        if (trim(stringOf(block, key)).empty() && itemsOf(memberOf(block, key)).empty())
            report(key, phrase("the contract gives no \"{}\"", key));
    }
    for (const char* key : {"implementation_statuses", "property_keys"}) {
        if (!memberOf(block, key).is_array() || itemsOf(memberOf(block, key)).empty())
            report(key, phrase("the contract's \"{}\" is not a list with something in it", key));
    }
    for (const Route& modifier : map.modifiers) {
        if (!contains(map.propertyKeys, modifier.key))
            outcome.report(file->path(), modifier.line, 0,
                           phrase("the modifier \"{}\" is not among \"property_keys\"", modifier.key));
    }
    checkProse(subject.snapshot(), version, outcome);
}

} // namespace

IntegrityCheck contract() {
    return {
        {.name = "contract",
         .summary = phrase("The map's contract is incomplete, or disagrees with the map or with CONTRACT.md."),
         .reason = phrase("Selection and usage files are checked against the names that the contract declares."),
         .remedy = phrase(
             "Complete the \"contract\" object, keep its version equal to the schema's, and state that version in CONTRACT.md.")},
        checkContract};
}

} // namespace kshelf::integrity
