#include "core/checks/integrity/rules.h"

#include <boost/algorithm/string/predicate.hpp>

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
    if (map.json.type() != Data::Type::Object) {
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
    const Data& block = map.json["contract"];
    if (block.type() != Data::Type::Object)
        return report("contract", phrase("has no \"contract\" object"));
    const auto version = block["contract_version"].integer();
    if (!version || version != map.json["schema_version"].integer())
        report("contract_version", phrase("\"contract_version\" is not a whole number equal to \"schema_version\""));
    for (const char* key : {"selection_filename", "usage_filename", "consumer"}) {
        if (trim(block[key].text()).empty() && block[key].items().empty())
            report(key, phrase("the contract gives no \"{}\"", key));
    }
    for (const char* key : {"implementation_statuses", "property_keys"}) {
        if (block[key].type() != Data::Type::List || block[key].items().empty())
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
