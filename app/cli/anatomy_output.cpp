#include "app/cli/anatomy_output.h"

#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "core/kernel/anatomy/dataflow.h"
#include "core/kernel/anatomy/describe.h"
#include "core/kernel/anatomy/memory_table.h"

#include <boost/algorithm/string/join.hpp>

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

Data numberOrNull(std::optional<long long> number) {
    return number ? Data(*number) : Data();
}

Data numbersJson(const std::vector<long long>& numbers) {
    return listOf(numbers, [](long long number) { return Data(number); });
}

Data spaceJson(const Anatomy& anatomy, const SpaceMap& map) {
    const auto slotJson = [&](const Region& region) {
        const Tile& tile = anatomy.tiles[region.tile];
        const Region& other = map.regions[region.other];
        const bool own = region.relation == Region::Relation::Own;
        return Data::object()
            .set("name", slotName(tile, region.slot))
            .set("tile", tile.name)
            .set("address", region.address)
            .set("bytes", region.bytes)
            .set("mutex_ids", numbersJson(tile.slotList[region.slot].mutexIds))
            .set("relation", relationName(region.relation))
            .set("other", own ? Data() : Data(slotName(anatomy.tiles[other.tile], other.slot)));
    };
    const auto gapJson = [](const ByteRange& gap) {
        return Data::object().set("address", gap.address).set("bytes", gap.bytes);
    };
    return Data::object()
        .set("space", spaceName(map.space))
        .set("end", map.end)
        .set("capacity", numberOrNull(map.capacity))
        .set("complete", map.complete)
        .set("slots", listOf(map.regions, slotJson))
        .set("gaps", listOf(map.gaps, gapJson));
}

Data tileJson(const Tile& tile) {
    return Data::object()
        .set("name", tile.name)
        .set("line", tile.line)
        .set("space", spaceName(tile.space))
        .set("dtype", Data::textOrNull(tile.dtype))
        .set("shape", tile.shape.empty() ? Data() : numbersJson(tile.shape))
        .set("bytes", numberOrNull(tile.bytes))
        .set("depth", tile.slotList.empty() ? Data() : Data(tile.slotList.size()));
}

Data operationJson(const Anatomy& anatomy, const Operation& operation) {
    const auto name = [&](Buffer buffer) { return Data(anatomy.nameOf(buffer)); };
    return Data::object()
        .set("name", operation.name)
        .set("line", operation.line)
        .set("section", operation.section == Section::None ? Data() : Data(sectionName(operation.section)))
        .set("pipe", pipeName(operation.pipe))
        .set("reads", listOf(operation.reads, name))
        .set("writes", listOf(operation.writes, name))
        .set("scratch", listOf(operation.scratch, name))
        .set("steps", operation.steps);
}

Data limitJson(const Anatomy& anatomy, const Limit& limit) {
    return Data::object()
        .set("kind", limitKindName(limit.kind))
        .set("parameter", anatomy.ports[limit.port].name)
        .set("axis", limit.axis)
        .set("size", limit.size)
        .set("line", limit.line)
        .set("message", describeLimit(anatomy, limit));
}

Data knobJson(const Knob& knob) {
    constexpr std::array kinds{"constant", "tiling-key", "datatype"};
    return Data::object()
        .set("name", knob.name)
        .set("kind", kinds.at(static_cast<std::size_t>(knob.kind)))
        .set("value", Data::textOrNull(knob.value))
        .set("choices", knob.choices);
}

Data handoffsJson(const Anatomy& anatomy) {
    Data names = Data::list();
    for (const FlowNode& node : dataflowOf(anatomy).nodes) {
        if (node.handoff)
            names.add(anatomy.nameOf(node.members.front()));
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

void addAnatomyJson(const ShownKernel& shown, Data& kernel) {
    const Anatomy& anatomy = *shown.anatomy;
    const auto flowJson = [](const std::pair<Space, Space>& flow) {
        return Data::object().set("from", spaceName(flow.first)).set("to", spaceName(flow.second));
    };
    const auto unresolvedJson = [](const Unresolved& item) {
        return Data::object().set("line", item.line).set("message", item.what);
    };
    const auto findingJson = [](const Finding& finding) {
        return problemJson(finding).set("rule", finding.rule).set("column", finding.column);
    };
    kernel.set("kind", coreKindName(anatomy.kind))
        .set("sync", syncName(anatomy))
        .set("multi_core", anatomy.multiCore)
        .set("fixed_shapes", anatomy.hasFixedShapes())
        .set("tail_handling", anatomy.handlesTails)
        .set("limits", listOf(anatomy.limits, [&](const Limit& limit) { return limitJson(anatomy, limit); }))
        .set("platform",
             Data::object().set("name", shown.platform->name).set("confirmed", shown.platform->isConfirmed()))
        .set("complete", hasCompleteMemory(anatomy))
        .set("memory",
             listOf(memoryOf(anatomy, *shown.platform), [&](const SpaceMap& map) { return spaceJson(anatomy, map); }))
        .set("flows", listOf(flowsOf(anatomy), flowJson))
        .set("handoffs", handoffsJson(anatomy))
        .set("tiles", listOf(anatomy.tiles, tileJson))
        .set("operations",
             listOf(anatomy.operations, [&](const Operation& operation) { return operationJson(anatomy, operation); }))
        .set("settable", listOf(anatomy.knobs, knobJson))
        .set("unknown", listOf(anatomy.unresolved, unresolvedJson))
        .set("findings", listOf(shown.findings, findingJson));
}

void addPortJson(const Port& port, Data& parameter) {
    const auto dimensionJson = [](const Dimension& dimension) {
        return dimension.kind == Dimension::Kind::Fixed ? Data(dimension.size) : Data(dimensionText(dimension));
    };
    if (!port.dtype.empty())
        parameter.set("dtype", port.dtype);
    parameter.set("direction", directionName(port.direction))
        .set("kind", portKindName(port.kind))
        .set("shape", port.kind == Port::Kind::Tensor ? listOf(port.shape, dimensionJson) : Data());
}

} // namespace kshelf::cli
