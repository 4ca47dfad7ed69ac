#include "core/anatomy/dataflow.h"

#include "core/anatomy/traversal.h"
#include "core/base/phrase.h"
#include "core/ir/operation_table.h"
#include "core/ir/queries.h"

#include <algorithm>
#include <map>
#include <set>

namespace kshelf {
namespace {

using ir::Buffer;
using ir::Buffers;
using ir::Section;

/// The outermost `vf` or SIMT helper that the operation stands in.
std::optional<std::size_t> helperOf(const ir::Function& function, const ir::Operation& operation) {
    std::optional<std::size_t> helper;
    for (auto call = operation.call; call; call = function.calls[*call].parent) {
        const ir::Call::Kind kind = function.calls[*call].kind;
        if (kind == ir::Call::Kind::VectorFunction || kind == ir::Call::Kind::SimtFunction)
            helper = call;
    }
    return helper;
}

void addOperands(const ir::Function& function, const ir::Operation& operation, FlowStep& step) {
    const auto add = [&](Buffers& buffers, ir::Value value) {
        for (const Buffer buffer : ir::referentsOf(function, value).buffers) {
            if (const auto place = std::ranges::lower_bound(buffers, buffer);
                place == buffers.end() || *place != buffer)
                buffers.insert(place, buffer);
        }
    };
    for (const ir::Argument& argument : operation.arguments) {
        if (ir::reads(argument.role))
            add(step.reads, argument.value);
        if (ir::writes(argument.role))
            add(step.writes, argument.value);
        if (argument.role == ir::Role::Scratch || argument.role == ir::Role::Unknown)
            add(argument.role == ir::Role::Scratch ? step.scratch : step.unclear, argument.value);
    }
}

bool areAliases(const ir::Tile& a, const ir::Tile& b) {
    return a.isPlaced() && a.space == b.space && a.bytes == b.bytes &&
           std::is_permutation(
               a.slotList.begin(), a.slotList.end(), b.slotList.begin(), b.slotList.end(),
               [](const ir::Slot& first, const ir::Slot& second) { return first.address == second.address; });
}

class Builder final {
public:
    explicit Builder(const ir::Function& function) : m_function(function) {}

    Dataflow build() {
        const std::vector<FlowStep> steps = stepsOf(m_function);
        std::map<std::size_t, std::set<Section>> writers;
        for (const FlowStep& step : steps) {
            for (const Buffer& source : step.reads)
                nodeOf(source);
            for (const Buffer& target : step.writes)
                writers[nodeOf(target)].insert(step.section);
            for (const Buffer& operand : step.unclear)
                nodeOf(operand);
        }
        for (std::size_t index = 0; index < m_function.tiles.size(); ++index)
            nodeOf({true, index});
        for (const FlowStep& step : steps) {
            const Section other = step.section == Section::Cube ? Section::Vector : Section::Cube;
            for (const Buffer& source : step.reads) {
                if (step.section != Section::None && writers[nodeOf(source)].contains(other))
                    m_flow.nodes[nodeOf(source)].handoff = true;
            }
            for (const Buffer& scratch : step.scratch)
                nodeOf(scratch);
        }
        return std::move(m_flow);
    }

private:
    std::size_t nodeOf(Buffer buffer) {
        if (const auto found = m_nodes.find(buffer); found != m_nodes.end())
            return found->second;
        FlowNode node{.space = ir::spaceOf(m_function, buffer)};
        for (std::size_t index = 0; buffer.isTile && index < m_function.tiles.size(); ++index) {
            const ir::Tile& tile = m_function.tiles[index];
            if (index != buffer.index && !areAliases(tile, m_function.tiles[buffer.index]))
                continue;
            node.members.push_back({true, index});
            const ir::Operation& declaration = m_function.operations[tile.declaration];
            node.handoff =
                node.handoff || declaration.find("fwd_ids") != nullptr || declaration.find("bwd_ids") != nullptr;
            for (const ir::Slot& slot : tile.slotList)
                std::ranges::copy(slot.mutexIds, std::back_inserter(node.mutexIds));
        }
        if (!buffer.isTile)
            node.members.push_back(buffer);
        std::ranges::sort(node.mutexIds);
        node.mutexIds.erase(std::unique(node.mutexIds.begin(), node.mutexIds.end()), node.mutexIds.end());
        for (const Buffer& member : node.members)
            m_nodes[member] = m_flow.nodes.size();
        m_flow.nodes.push_back(std::move(node));
        return m_flow.nodes.size() - 1;
    }

    const ir::Function& m_function;
    Dataflow m_flow;
    std::map<Buffer, std::size_t> m_nodes;
};

} // namespace

FlowStep stepOf(const ir::Function& function, std::size_t operation) {
    const ir::Operation& own = function.operations[operation];
    FlowStep step{own.name, function.lineOf(own.span), own.section, own.pipe};
    step.first = step.last = operation;
    addOperands(function, own, step);
    return step;
}

std::vector<FlowStep> everyStepOf(const ir::Function& function) {
    std::vector<FlowStep> steps;
    for (std::size_t index = 0; index < function.operations.size(); ++index) {
        const ir::Operation& operation = function.operations[index];
        if (isForDebugging(operation))
            continue;
        const auto helper = helperOf(function, operation);
        if (!helper) {
            steps.push_back(stepOf(function, index));
            continue;
        }
        if (const ir::Call& call = function.calls[*helper]; steps.empty() || steps.back().helper != helper)
            steps.push_back({.name = call.name,
                             .line = function.lineOf(call.span),
                             .section = operation.section,
                             .pipe = ir::Pipe::Vector,
                             .first = index,
                             .helper = helper});
        steps.back().last = index;
        addOperands(function, operation, steps.back());
        if (operation.name.starts_with("vf.") || operation.name.starts_with("simt."))
            appendOnce(steps.back().inner, operation.name);
    }
    std::erase_if(
        steps, [](const FlowStep& step) { return step.reads.empty() && step.writes.empty() && step.unclear.empty(); });
    return steps;
}

std::vector<FlowStep> stepsOf(const ir::Function& function) {
    std::vector<FlowStep> steps = everyStepOf(function);
    std::set<std::tuple<int, std::string_view, Section, Buffers, Buffers, Buffers, Buffers>> seen;
    std::erase_if(steps, [&](const FlowStep& step) {
        return !seen.emplace(step.line, step.name, step.section, step.reads, step.writes, step.scratch, step.unclear)
                    .second;
    });
    return steps;
}

Dataflow dataflowOf(const ir::Function& function) {
    return Builder(function).build();
}

std::vector<std::pair<ir::Space, ir::Space>> flowsOf(const ir::Function& function) {
    std::vector<std::pair<ir::Space, ir::Space>> flows;
    const auto add = [&](ir::Space from, ir::Space to) {
        if (std::ranges::count(flows, std::pair(from, to)) == 0)
            flows.emplace_back(from, to);
    };
    const auto addAll = [&](const Buffers& sources, const Buffers& targets) {
        for (const Buffer source : sources) {
            for (const Buffer target : targets)
                add(ir::spaceOf(function, source), ir::spaceOf(function, target));
        }
    };
    for (const FlowStep& step : stepsOf(function)) {
        // An operation with no one pipe, such as `gemm`, passes its operands through its scratch tiles.
        const bool isStaged = !step.pipe && !step.scratch.empty();
        addAll(step.reads, isStaged ? step.scratch : step.writes);
        if (isStaged)
            addAll(step.scratch, step.writes);
        if (!step.unclear.empty())
            add(ir::Space::Unknown, ir::Space::Unknown);
    }
    return flows;
}

std::vector<ir::Gap> gapsOf(const ir::Function& function) {
    std::vector<ir::Gap> gaps = function.gaps;
    const auto isUntraced = [&](const ir::Operation& operation, const ir::Argument& argument) {
        // An unknown `scale=` may well be a number.
        const ir::ParameterInfo* wanted = operation.info->parameter(argument.parameter);
        if (wanted != nullptr && wanted->takes(ir::Sort::Scalar))
            return false;
        return (argument.role == ir::Role::Read || argument.role == ir::Role::Write ||
                argument.role == ir::Role::ReadWrite) &&
               !ir::referentsOf(function, argument.value).isCertain;
    };
    for (const ir::Operation& operation : function.operations) {
        if (operation.info == nullptr)
            gaps.push_back(
                {operation.span,
                 phrase("`{}` is no known operation, so what it reads and writes is not known.", operation.name)});
        else if (std::ranges::any_of(operation.arguments,
                                     [&](const ir::Argument& each) { return isUntraced(operation, each); }))
            gaps.push_back(
                {operation.span, phrase("An operand of `{}` cannot be traced to a tile or a tensor.", operation.name)});
    }
    std::ranges::stable_sort(gaps, {}, [](const ir::Gap& gap) { return gap.span.begin; });
    std::set<std::pair<int, std::string>> seen;
    std::erase_if(gaps,
                  [&](const ir::Gap& gap) { return !seen.emplace(function.lineOf(gap.span), gap.reason).second; });
    return gaps;
}

} // namespace kshelf
