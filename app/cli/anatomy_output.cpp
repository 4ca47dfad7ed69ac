#include "app/cli/anatomy_output.h"

#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "core/kernel/anatomy/dataflow.h"
#include "core/kernel/anatomy/describe.h"
#include "core/kernel/anatomy/memory_table.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <array>

namespace kshelf::cli {
namespace {

const char* const indent = "      ";

void caption(Console& console, const std::string& title, const std::string& remark = {}) {
    console.line({"\n    ", {title, Colour::Bold}, {remark.empty() ? "" : "  " + remark, Colour::Dim}});
}

Styled atLine(int line) {
    return {"line " + std::to_string(line), Colour::Dim};
}

void printMemory(const ShownKernel& shown, Console& console) {
    constexpr std::array colours{Colour::None, Colour::None, Colour::Yellow, Colour::Red, Colour::Dim, Colour::Yellow};
    const MemoryMap memory = memoryOf(*shown.anatomy, *shown.platform);
    if (!memory.empty())
        caption(console, "Memory", "capacities: " + shown.platform->describe());
    for (const SpaceMap& map : memory) {
        console.line({indent,
                      {spaceName(map.space), Colour::Bold},
                      "  ",
                      {describeUse(map), map.overflows() ? Colour::Red : Colour::None}});
        std::vector<StyledLine> rows;
        for (const MemoryRow& row : rowsOf(*shown.anatomy, map)) {
            const Colour colour = colours.at(static_cast<std::size_t>(row.kind));
            rows.push_back({{row.name, colour},
                            row.address,
                            row.bytes,
                            row.type,
                            row.mutex.empty() ? "" : "mutex " + row.mutex,
                            {row.note, colour}});
        }
        console.table(rows, std::string(indent) + "  ");
    }
}

void printOperations(const Anatomy& anatomy, Console& console) {
    Strings flows;
    for (const auto& [from, to] : flowsOf(anatomy))
        flows.push_back(std::string(spaceName(from)) + " → " + spaceName(to));
    std::vector<StyledLine> rows;
    for (const Operation& operation : anatomy.operations)
        rows.push_back({atLine(operation.line),
                        {operation.section == Section::None ? "" : sectionName(operation.section), Colour::Dim},
                        operation.name,
                        describeOperands(anatomy, operation)});
    if (!rows.empty())
        caption(console, "Dataflow", boost::join(flows, ", "));
    console.table(rows, indent);
}

void printList(Console& console, const std::string& title, const std::vector<StyledLine>& rows) {
    if (!rows.empty())
        caption(console, title);
    console.table(rows, indent);
}

Json numberOrNull(std::optional<long long> number) {
    return number ? Json(*number) : Json();
}

Json numbersJson(const std::vector<long long>& numbers) {
    return listOf(numbers, [](long long number) { return Json(number); });
}

Json spaceJson(const Anatomy& anatomy, const SpaceMap& map) {
    const auto slotJson = [&](const Region& region) {
        const Tile& tile = anatomy.tiles[region.tile];
        const Region& other = map.regions[region.other];
        const bool own = region.relation == Region::Relation::Own;
        return Json{{"name", slotName(tile, region.slot)},
                    {"tile", tile.name},
                    {"address", region.address},
                    {"bytes", region.bytes},
                    {"mutex_ids", numbersJson(tile.slotList[region.slot].mutexIds)},
                    {"relation", relationName(region.relation)},
                    {"other", own ? Json() : Json(slotName(anatomy.tiles[other.tile], other.slot))}};
    };
    const auto gapJson = [](const ByteRange& gap) { return Json{{"address", gap.address}, {"bytes", gap.bytes}}; };
    return Json{{"space", spaceName(map.space)},          {"end", map.end},
                {"capacity", numberOrNull(map.capacity)}, {"complete", map.complete},
                {"slots", listOf(map.regions, slotJson)}, {"gaps", listOf(map.gaps, gapJson)}};
}

Json tileJson(const Tile& tile) {
    return Json{{"name", tile.name},
                {"line", tile.line},
                {"space", spaceName(tile.space)},
                {"dtype", stringOrNull(tile.dtype)},
                {"shape", tile.shape.empty() ? Json() : numbersJson(tile.shape)},
                {"bytes", numberOrNull(tile.bytes)},
                {"depth", tile.slotList.empty() ? Json() : Json(tile.slotList.size())}};
}

Json operationJson(const Anatomy& anatomy, const Operation& operation) {
    const auto name = [&](Buffer buffer) { return Json(anatomy.nameOf(buffer)); };
    return Json{{"name", operation.name},
                {"line", operation.line},
                {"section", operation.section == Section::None ? Json() : Json(sectionName(operation.section))},
                {"pipe", pipeName(operation.pipe)},
                {"reads", listOf(operation.reads, name)},
                {"writes", listOf(operation.writes, name)},
                {"scratch", listOf(operation.scratch, name)},
                {"steps", operation.steps}};
}

Json limitJson(const Anatomy& anatomy, const Limit& limit) {
    return Json{{"kind", limitKindName(limit.kind)},
                {"parameter", anatomy.ports[limit.port].name},
                {"axis", limit.axis},
                {"size", limit.size},
                {"line", limit.line},
                {"message", describeLimit(anatomy, limit)}};
}

Json knobJson(const Knob& knob) {
    constexpr std::array kinds{"constant", "tiling-key", "datatype"};
    return Json{{"name", knob.name},
                {"kind", kinds.at(static_cast<std::size_t>(knob.kind))},
                {"value", stringOrNull(knob.value)},
                {"choices", knob.choices}};
}

Json handoffsJson(const Anatomy& anatomy) {
    Json names = Json::array();
    for (const FlowNode& node : dataflowOf(anatomy).nodes) {
        if (node.handoff)
            names.push_back(anatomy.nameOf(node.members.front()));
    }
    return names;
}

} // namespace

void printAnatomy(const ShownKernel& shown, Console& console) {
    const Anatomy& anatomy = *shown.anatomy;
    std::vector<StyledLine> traits;
    for (const Trait& trait : traitsOf(anatomy))
        traits.push_back({trait.label, trait.value});
    printList(console, "Anatomy", traits);

    std::vector<StyledLine> limits;
    for (const Limit& limit : anatomy.limits)
        limits.push_back({atLine(limit.line), describeLimit(anatomy, limit) + ". " + explainLimit(limit)});
    printList(console, "Limits of this sample", limits);

    printMemory(shown, console);
    printOperations(anatomy, console);

    std::vector<StyledLine> unresolved;
    for (const Unresolved& item : anatomy.unresolved)
        unresolved.push_back({atLine(item.line), item.what});
    printList(console, "Unknown", unresolved);

    constexpr std::array colours{Colour::Red, Colour::Yellow, Colour::Blue};
    std::vector<StyledLine> findings;
    for (const Finding& finding : shown.findings)
        findings.push_back({atLine(finding.line),
                            {severityName(finding.severity), colours.at(static_cast<std::size_t>(finding.severity))},
                            finding.rule,
                            finding.message});
    printList(console, "Findings", findings);
}

void addAnatomyJson(const ShownKernel& shown, Json& kernel) {
    const Anatomy& anatomy = *shown.anatomy;
    const auto flowJson = [](const std::pair<Space, Space>& flow) {
        return Json{{"from", spaceName(flow.first)}, {"to", spaceName(flow.second)}};
    };
    const auto unresolvedJson = [](const Unresolved& item) {
        return Json{{"line", item.line}, {"message", item.what}};
    };
    const auto findingJson = [](const Finding& finding) {
        return merged(problemJson(finding), Json{{"rule", finding.rule}, {"column", finding.column}});
    };
    kernel.update(
        Json{{"kind", coreKindName(anatomy.kind)},
             {"sync", syncName(anatomy)},
             {"multi_core", anatomy.multiCore},
             {"fixed_shapes", anatomy.hasFixedShapes()},
             {"tail_handling", anatomy.handlesTails},
             {"limits", listOf(anatomy.limits, [&](const Limit& limit) { return limitJson(anatomy, limit); })},
             {"platform", {{"name", shown.platform->name}, {"confirmed", shown.platform->isConfirmed()}}},
             {"complete", hasCompleteMemory(anatomy)},
             {"memory",
              listOf(memoryOf(anatomy, *shown.platform), [&](const SpaceMap& map) { return spaceJson(anatomy, map); })},
             {"flows", listOf(flowsOf(anatomy), flowJson)},
             {"handoffs", handoffsJson(anatomy)},
             {"tiles", listOf(anatomy.tiles, tileJson)},
             {"operations", listOf(anatomy.operations,
                                   [&](const Operation& operation) { return operationJson(anatomy, operation); })},
             {"settable", listOf(anatomy.knobs, knobJson)},
             {"unknown", listOf(anatomy.unresolved, unresolvedJson)},
             {"findings", listOf(shown.findings, findingJson)}});
}

void addPortJson(const Port& port, Json& parameter) {
    const auto dimensionJson = [](const Dimension& dimension) {
        return dimension.kind == Dimension::Kind::Fixed ? Json(dimension.size) : Json(dimensionText(dimension));
    };
    if (!port.dtype.empty())
        parameter["dtype"] = port.dtype;
    parameter.update(Json{{"direction", directionName(port.direction)},
                          {"kind", portKindName(port.kind)},
                          {"shape", port.kind == Port::Kind::Tensor ? listOf(port.shape, dimensionJson) : Json()}});
}

} // namespace kshelf::cli
