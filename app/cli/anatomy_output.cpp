#include "app/cli/anatomy_output.h"

#include "app/cli/adapt_options.h"
#include "app/cli/console.h"
#include "app/cli/json_output.h"
#include "core/anatomy/dataflow.h"
#include "core/anatomy/describe.h"
#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/ir/print.h"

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
    const MemoryMap memory = memoryOf(*shown.anatomy->function, *shown.target);
    if (!memory.empty())
        caption(console, "Memory", "capacities: " + shown.target->describe());
    for (const SpaceMap& map : memory) {
        console.line({indent,
                      {ir::spaceName(map.space), Colour::Bold},
                      "  ",
                      {describeUse(map), map.overflows() ? Colour::Red : Colour::None}});
        std::vector<StyledLine> rows;
        for (const MemoryRow& row : rowsOf(*shown.anatomy->function, map)) {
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

void printSteps(const ir::Function& function, Console& console) {
    std::vector<StyledLine> rows;
    for (const FlowStep& step : stepsOf(function))
        rows.push_back({atLine(step.line),
                        {step.section == ir::Section::None ? "" : ir::sectionName(step.section), Colour::Dim},
                        std::string(step.name),
                        describeOperands(function, step)});
    if (!rows.empty())
        caption(console, "Dataflow", describeFlows(function));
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

Json spaceJson(const ir::Function& function, const SpaceMap& map) {
    const auto slotJson = [&](const Region& region) {
        const ir::Tile& tile = function.tiles[region.tile];
        const Region& other = map.regions[region.other];
        const bool own = region.relation == Region::Relation::Own;
        return Json{{"name", slotName(tile, region.slot)},
                    {"tile", tile.name},
                    {"address", region.address},
                    {"bytes", region.bytes},
                    {"mutex_ids", numbersJson(tile.slotList[region.slot].mutexIds)},
                    {"relation", relationName(region.relation)},
                    {"other", own ? Json() : Json(slotName(function.tiles[other.tile], other.slot))}};
    };
    const auto gapJson = [](const ByteRange& gap) { return Json{{"address", gap.address}, {"bytes", gap.bytes}}; };
    return Json{{"space", ir::spaceName(map.space)},      {"end", map.end},
                {"capacity", numberOrNull(map.capacity)}, {"complete", map.complete},
                {"slots", listOf(map.regions, slotJson)}, {"gaps", listOf(map.gaps, gapJson)}};
}

Json tileJson(const ir::Function& function, const ir::Tile& tile) {
    return Json{{"name", tile.name},
                {"line", function.lineOf(function.operations[tile.declaration].span)},
                {"space", ir::spaceName(tile.space)},
                {"dtype", stringOrNull(tile.dtype)},
                {"shape", tile.shape.empty() ? Json() : numbersJson(tile.shape)},
                {"bytes", numberOrNull(tile.bytes)},
                {"depth", tile.slotList.empty() ? Json() : Json(tile.slotList.size())}};
}

Json stepJson(const ir::Function& function, const FlowStep& step) {
    const auto name = [&](ir::Buffer buffer) { return Json(ir::nameOf(function, buffer)); };
    return Json{{"name", std::string(step.name)},
                {"line", step.line},
                {"section", step.section == ir::Section::None ? Json() : Json(ir::sectionName(step.section))},
                {"pipe", step.pipe ? Json(ir::pipeName(*step.pipe)) : Json()},
                {"reads", listOf(step.reads, name)},
                {"writes", listOf(step.writes, name)},
                {"scratch", listOf(step.scratch, name)},
                {"unclear", listOf(step.unclear, name)},
                {"steps", step.inner}};
}

Json conditionJson(const ir::Function& function, const ShapeCondition& condition) {
    return Json{{"kind", conditionKindName(condition.kind)},
                {"parameter", function.parameters[condition.parameter].name},
                {"axis", condition.axis},
                {"size", condition.size},
                {"line", condition.line},
                {"unless_meant", condition.unlessMeant},
                {"message", describeCondition(function, condition)}};
}

Json settingJson(const ir::Setting& setting) {
    constexpr std::array kinds{"constant", "tiling-key", "datatype"};
    return Json{{"name", setting.name},
                {"kind", kinds.at(static_cast<std::size_t>(setting.kind))},
                {"value", stringOrNull(setting.value)},
                {"choices", setting.choices}};
}

Json handoffsJson(const ir::Function& function) {
    Json names = Json::array();
    for (const FlowNode& node : dataflowOf(function).nodes) {
        if (node.handoff)
            names.push_back(ir::nameOf(function, node.members.front()));
    }
    return names;
}

/// Without the values that are meant for another of the kernels.
Adaptation partFor(const Kernel& kernel, Adaptation adaptation, const SourcePtr& source,
                   const std::vector<const Kernel*>& kernels) {
    std::erase_if(adaptation.values, [&](const auto& value) {
        const auto takesIt = [&](const Kernel* each) { return canSet(source, *each, value.first); };
        return !takesIt(&kernel) && std::ranges::any_of(kernels, takesIt);
    });
    return adaptation;
}

} // namespace

Result<std::vector<ShownKernel>> examineKernels(const SourcePtr& source, const std::vector<const Kernel*>& kernels,
                                                const Adaptation& adaptation, const ir::Target* target,
                                                Console& console) {
    if (kernels.empty() && !adaptation.isEmpty())
        return badInput("there is no kernel here to adapt", source->path());
    std::vector<ShownKernel> shown;
    for (const Kernel* kernel : kernels) {
        ShownKernel& each = shown.emplace_back(ShownKernel{kernel, source->anatomyOf(*kernel)});
        if (const Adaptation part = partFor(*kernel, adaptation, source, kernels); !part.isEmpty()) {
            const auto adapted = adaptToTry(source, *kernel, part, target, console);
            if (!adapted)
                return Failure(adapted.error());
            each.anatomy = (*adapted)->anatomy;
        }
        if (!each.anatomy)
            continue;
        each.target = &ir::targetFor(each.anatomy->function->arch(), target);
        each.findings = kernelFindings(source->path(), *each.anatomy->function, target);
    }
    return shown;
}

Result<Exit> printIr(const std::vector<ShownKernel>& kernels, const std::string& path, bool asJson, Console& console) {
    Json list = Json::array();
    Strings texts;
    for (const ShownKernel& shown : kernels) {
        if (!shown.anatomy)
            continue;
        texts.push_back(ir::print(*shown.anatomy->function));
        list.push_back(Json{{"name", shown.kernel->name}, {"line", shown.kernel->line}, {"ir", texts.back()}});
    }
    if (texts.empty())
        return badInput("only a PyPTO-Pro kernel has an IR, and there is none here", path);
    console.document(asJson ? formatJson(Json{{"path", path}, {"kernels", list}}) : boost::join(texts, "\n"));
    return Exit::Done;
}

void printAnatomy(const ShownKernel& shown, Console& console) {
    const Anatomy& anatomy = *shown.anatomy;
    const ir::Function& function = *anatomy.function;
    std::vector<StyledLine> traits;
    for (const Trait& trait : traitsOf(anatomy))
        traits.push_back({trait.label, trait.value});
    printList(console, "Anatomy", traits);

    std::vector<StyledLine> limits;
    limits.reserve(anatomy.shapes.conditions.size());
    for (const ShapeCondition& condition : anatomy.shapes.conditions)
        limits.push_back(
            {atLine(condition.line), describeCondition(function, condition) + ". " + explainCondition(condition)});
    printList(console, "Limits of this sample", limits);

    printMemory(shown, console);
    printSteps(function, console);

    std::vector<StyledLine> gaps;
    for (const ir::Gap& gap : gapsOf(function))
        gaps.push_back({atLine(function.lineOf(gap.span)), gap.reason});
    printList(console, "Unknown", gaps);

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
    const ir::Function& function = *anatomy.function;
    const auto flowJson = [](const std::pair<ir::Space, ir::Space>& flow) {
        return Json{{"from", ir::spaceName(flow.first)}, {"to", ir::spaceName(flow.second)}};
    };
    const auto unknownJson = [&](const ir::Gap& gap) {
        return Json{{"line", function.lineOf(gap.span)}, {"message", gap.reason}};
    };
    const auto findingJson = [](const Finding& finding) {
        return merged(problemJson(finding), Json{{"rule", finding.rule}, {"column", finding.column}});
    };
    kernel.update(
        Json{{"kind", coreKindName(anatomy.kind)},
             {"sync", syncName(anatomy)},
             {"multi_core", anatomy.isMultiCore()},
             {"fixed_shapes", anatomy.hasFixedShapes()},
             {"tail_handling", anatomy.shapes.handlesTails},
             {"limits", listOf(anatomy.shapes.conditions,
                               [&](const ShapeCondition& condition) { return conditionJson(function, condition); })},
             {"platform", {{"name", shown.target->name}, {"confirmed", shown.target->isConfirmed()}}},
             {"complete", hasCompleteMemory(function)},
             {"memory",
              listOf(memoryOf(function, *shown.target), [&](const SpaceMap& map) { return spaceJson(function, map); })},
             {"flows", listOf(flowsOf(function), flowJson)},
             {"handoffs", handoffsJson(function)},
             {"tiles", listOf(function.tiles, [&](const ir::Tile& tile) { return tileJson(function, tile); })},
             {"operations", listOf(stepsOf(function), [&](const FlowStep& step) { return stepJson(function, step); })},
             {"settable", listOf(function.settings, settingJson)},
             {"unknown", listOf(gapsOf(function), unknownJson)},
             {"findings", listOf(shown.findings, findingJson)}});
}

void addParameterJson(const ir::Parameter& lowered, Json& parameter) {
    constexpr std::array kinds{"tensor", "pointer", "scalar", "tiling", "unknown"};
    const auto dimensionJson = [](const ir::Dimension& dimension) {
        return dimension.kind == ir::Dimension::Kind::Fixed ? Json(dimension.size) : Json(dimensionText(dimension));
    };
    if (!lowered.dtype.empty())
        parameter["dtype"] = lowered.dtype;
    parameter.update(
        Json{{"kind", kinds.at(static_cast<std::size_t>(lowered.kind))},
             {"shape", lowered.kind == ir::Parameter::Kind::Tensor ? listOf(lowered.shape, dimensionJson) : Json()}});
}

} // namespace kshelf::cli
