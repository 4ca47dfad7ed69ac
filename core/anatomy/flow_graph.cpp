#include "core/anatomy/flow_graph.h"

#include "core/anatomy/helper_flow.h"
#include "core/anatomy/memory_map.h"
#include "core/ir/queries.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

/// Joins tiles of one type among which some operand chooses, such as `ping` and `pong`.
std::vector<FlowNode> withAlternativesJoined(const ir::Function& function, const std::vector<FlowNode>& nodes) {
    std::map<ir::Buffer, std::size_t> nodeOf;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const ir::Buffer member : nodes[node].members)
            nodeOf[member] = node;
    }
    boost::disjoint_sets_with_storage<> sets(nodes.size());
    const auto joinAlike = [&](const ir::Buffers& buffers) {
        std::map<std::tuple<ir::Space, std::vector<long long>, std::string>, std::size_t> firstOfType;
        for (const ir::Buffer buffer : buffers) {
            if (!buffer.isTile)
                continue;
            const ir::Tile& tile = function.tiles[buffer.index];
            const std::size_t node = nodeOf.at(buffer);
            sets.union_set(node, firstOfType.try_emplace({tile.space, tile.shape, tile.dtype}, node).first->second);
        }
    };
    for (const ir::Operation& operation : function.operations) {
        for (const ir::Argument& argument : operation.arguments) {
            if ((ir::reads(argument.role) || ir::writes(argument.role)) && !argument.value->is(ir::Kind::List))
                joinAlike(ir::referentsOf(function, argument.value).buffers);
        }
    }
    std::vector<FlowNode> joined;
    std::map<std::size_t, std::size_t> places;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        const FlowNode& node = nodes[at];
        const auto [place, isNew] = places.try_emplace(sets.find_set(at), joined.size());
        if (isNew) {
            joined.push_back(node);
            continue;
        }
        FlowNode& first = joined[place->second];
        std::ranges::copy(node.members, std::back_inserter(first.alternatives));
        std::ranges::copy(node.mutexIds, std::back_inserter(first.mutexIds));
        first.handoff = first.handoff || node.handoff;
    }
    return joined;
}

class GraphBuilder final {
public:
    explicit GraphBuilder(const ir::Function& function) : m_function(function) {
        m_graph.steps = everyStepOf(function);
        m_graph.nodes = withAlternativesJoined(function, dataflowOf(function).nodes);
        m_graph.stages = stagesOf(function, m_graph.steps);
        m_uses.resize(m_graph.nodes.size());
        for (std::size_t node = 0; node < m_graph.nodes.size(); ++node) {
            const ir::Space space = m_graph.nodes[node].space;
            m_uses[node].isInL0 = space == ir::Space::L0A || space == ir::Space::L0B || space == ir::Space::L0C;
            for (const ir::Buffers& buffers : {m_graph.nodes[node].members, m_graph.nodes[node].alternatives}) {
                for (const ir::Buffer buffer : buffers)
                    m_nodeOf[buffer] = node;
            }
        }
    }

    FlowGraph build(const std::set<std::size_t>& open) {
        std::vector<std::optional<std::size_t>> helperOfStep;
        for (std::size_t step = 0; step < m_graph.steps.size(); ++step) {
            noteUses(step);
            helperOfStep.push_back(m_graph.steps[step].helper ? std::optional(joinHelper(step)) : std::nullopt);
        }
        for (std::size_t step = 0; step < m_graph.steps.size(); ++step) {
            if (const auto helper = helperOfStep[step]; !helper)
                addOperation(step);
            else if (m_graph.helpers[*helper].steps.front() == step)
                addHelper(*helper, open.contains(*helper));
        }
        for (std::size_t node = 0; node < m_graph.nodes.size(); ++node)
            boxOf(m_graph.nodes[node].members.front(), m_uses[node].home());
        addSharedBytes();
        connectAll();
        return std::move(m_graph);
    }

private:
    struct StageUse {
        bool startsWithWrite = false;
        bool isRead = false;
    };
    struct Use {
        std::map<std::size_t, StageUse> stages;
        std::optional<std::size_t> firstWriter; ///< A stage.
        std::set<ir::Section> writers;
        bool isRead = false;
        bool isInL0 = false;

        std::optional<std::size_t> home() const {
            return firstWriter || stages.empty() ? firstWriter : stages.begin()->first;
        }
        /// An L0 tile that each stage fills and then reads, as two matmuls do. A tile elsewhere that looks so may well
        /// carry a running sum from one stage to the next.
        bool isRefilled() const {
            return isInL0 && std::ranges::all_of(stages, [](const auto& stage) {
                       return stage.second.startsWithWrite && stage.second.isRead;
                   });
        }
    };
    /// Of two wires that would form a cycle, the one of the later turn returns.
    enum class Turn { InOrder, BeforeAnyWrite, Aside };

    void noteUses(std::size_t index) {
        const FlowStep& step = m_graph.steps[index];
        const std::size_t stage = m_graph.stages.ofStep[index];
        const auto note = [&](const ir::Buffers& buffers, bool writes) {
            for (const ir::Buffer buffer : buffers) {
                Use& use = m_uses[m_nodeOf.at(buffer)];
                use.stages.try_emplace(stage, StageUse{writes}).first->second.isRead |= !writes;
                use.isRead |= !writes;
                if (writes) {
                    use.firstWriter = use.firstWriter.value_or(stage);
                    use.writers.insert(step.section);
                }
            }
        };
        note(step.reads, false);
        note(step.unclear, false);
        note(step.writes, true);
        note(step.scratch, true);
        note(step.scratch, false);
    }

    std::size_t joinHelper(std::size_t index) {
        const FlowStep& step = m_graph.steps[index];
        const std::size_t stage = m_graph.stages.ofStep[index];
        auto helper = std::ranges::find_if(m_graph.helpers, [&](const FlowHelper& each) {
            const FlowStep& first = m_graph.steps[each.steps.front()];
            return each.stage == stage && first.name == step.name &&
                   (std::ranges::includes(first.writes, step.writes) ||
                    std::ranges::includes(step.writes, first.writes));
        });
        if (helper == m_graph.helpers.end())
            helper = m_graph.helpers.insert(helper, {.stage = stage});
        helper->steps.push_back(index);
        return helper - m_graph.helpers.begin();
    }

    std::size_t addBox(FlowBox box) {
        m_graph.boxes.push_back(std::move(box));
        return m_graph.boxes.size() - 1;
    }

    int declarationLine(ir::Buffer buffer) const {
        return m_function.lineOf(buffer.isTile ? m_function.operations[m_function.tiles[buffer.index].declaration].span
                                               : m_function.parameters[buffer.index].span);
    }

    std::size_t boxOf(ir::Buffer buffer, std::optional<std::size_t> stage) {
        const std::size_t node = m_nodeOf.at(buffer);
        if (!m_uses[node].isRefilled())
            stage = m_uses[node].home();
        const auto [place, isNew] = m_boxes.try_emplace({node, stage}, m_graph.boxes.size());
        if (isNew)
            addBox({.stage = stage, .line = declarationLine(m_graph.nodes[node].members.front()), .node = node});
        return place->second;
    }

    void read(ir::Buffer buffer, std::size_t to, std::size_t step, int line) {
        const std::size_t from = boxOf(buffer, m_graph.stages.ofStep[step]);
        const ir::Section section = m_graph.steps[step].section;
        const ir::Section other = section == ir::Section::Cube ? ir::Section::Vector : ir::Section::Cube;
        const Use& use = m_uses[m_nodeOf.at(buffer)];
        const bool handoff = section != ir::Section::None && use.writers.contains(other) && !use.isRefilled();
        m_wanted[!buffer.isTile || m_written.contains(from) ? Turn::InOrder : Turn::BeforeAnyWrite].push_back(
            {.from = from, .to = to, .line = line, .handoff = handoff});
    }

    void addOperation(std::size_t index) {
        const FlowStep& step = m_graph.steps[index];
        const std::size_t stage = m_graph.stages.ofStep[index];
        for (const ir::Buffer source : step.reads)
            boxOf(source, stage);
        for (const ir::Buffers& owners : {step.writes.empty() ? step.reads : step.writes, step.unclear}) {
            for (const ir::Buffer owner : owners) {
                const std::size_t box = boxOf(owner, stage);
                m_graph.boxes[box].steps.push_back(index);
            }
        }
        for (const ir::Buffer target : step.writes) {
            const std::size_t to = boxOf(target, stage);
            for (const ir::Buffer source : step.reads)
                read(source, to, index, step.line);
            for (const ir::Buffer scratch : step.scratch)
                m_wanted[Turn::Aside].push_back({boxOf(scratch, stage), to, FlowWire::Kind::Scratch, step.line});
            m_written.insert(to);
        }
    }

    void addHelper(std::size_t number, bool isOpen) {
        FlowHelper& helper = m_graph.helpers[number];
        helper.isOpen = isOpen;
        std::vector<const FlowStep*> calls;
        HelperOperation whole;
        for (const std::size_t step : helper.steps) {
            const FlowStep* call = calls.emplace_back(&m_graph.steps[step]);
            whole.reads.insert(call->reads.begin(), call->reads.end());
            whole.writes.insert(call->writes.begin(), call->writes.end());
        }
        std::vector<HelperOperation> parts = isOpen ? helperFlowOf(m_function, calls) : std::vector<HelperOperation>();
        helper.isOpen = !parts.empty();
        if (!helper.isOpen)
            parts = {whole};
        const std::size_t first = m_graph.boxes.size();
        for (const HelperOperation& part : parts)
            addBox({.kind = helper.isOpen ? FlowBox::Kind::Operation : FlowBox::Kind::Helper,
                    .stage = helper.stage,
                    .line = helper.isOpen ? m_function.lineOf(m_function.operations[part.operation].span)
                                          : calls.front()->line,
                    .helper = number,
                    .operation = part.operation});
        for (std::size_t at = 0; at < parts.size(); ++at)
            wireUp(parts[at], first + at, first, helper);
        for (const ir::Buffer target : whole.writes)
            m_written.insert(boxOf(target, helper.stage));
    }

    /// `first` is the box of the helper's first operation.
    void wireUp(const HelperOperation& part, std::size_t box, std::size_t first, const FlowHelper& helper) {
        const int line = m_graph.boxes[box].line;
        for (const ir::Buffer source : part.reads)
            read(source, box, helper.steps.front(), line);
        for (const std::size_t source : part.sources)
            m_wanted[Turn::InOrder].push_back({.from = first + source, .to = box, .line = line});
        for (const ir::Buffer target : part.writes)
            m_wanted[Turn::InOrder].push_back({.from = box, .to = boxOf(target, helper.stage), .line = line});
    }

    void addSharedBytes(ir::Buffer a, ir::Buffer b) {
        const auto useOf = [&](ir::Buffer tile) -> const Use& { return m_uses[m_nodeOf.at(tile)]; };
        const auto feeds = [&](ir::Buffer from, ir::Buffer to) {
            return useOf(from).firstWriter && useOf(to).isRead && (!useOf(to).firstWriter || !useOf(from).isRead);
        };
        const int line = declarationLine(b);
        if (feeds(b, a))
            std::swap(a, b);
        m_wanted[feeds(a, b) ? Turn::InOrder : Turn::Aside].push_back(
            {boxOf(a, useOf(a).home()), boxOf(b, useOf(b).home()),
             feeds(a, b) ? FlowWire::Kind::View : FlowWire::Kind::Overlap, line});
    }

    void addSharedBytes() {
        for (const SpaceMap& map : memoryOf(m_function, {})) {
            for (const Region& region : map.regions) {
                if (region.relation != Region::Relation::Own)
                    addSharedBytes({true, map.regions[region.other].tile}, {true, region.tile});
            }
        }
    }

    void connectAll() {
        std::vector<std::vector<std::size_t>> next(m_graph.boxes.size());
        std::set<std::pair<std::size_t, std::size_t>> made;
        for (auto& [turn, wires] : m_wanted) {
            for (FlowWire& wire : wires) {
                const bool repeats = wire.kind != FlowWire::Kind::Data && made.contains({wire.to, wire.from});
                if (wire.from == wire.to || repeats || !made.emplace(wire.from, wire.to).second)
                    continue;
                wire.returns = leadsTo(next, wire.to, wire.from);
                next[wire.returns ? wire.to : wire.from].push_back(wire.returns ? wire.from : wire.to);
                m_graph.wires.push_back(wire);
            }
        }
    }

    static bool leadsTo(const std::vector<std::vector<std::size_t>>& next, std::size_t start, std::size_t goal) {
        std::set<std::size_t> seen;
        std::vector<std::size_t> pending{start};
        while (!pending.empty() && pending.back() != goal) {
            const std::size_t box = pending.back();
            pending.pop_back();
            if (seen.insert(box).second)
                pending.insert(pending.end(), next[box].begin(), next[box].end());
        }
        return !pending.empty();
    }

    const ir::Function& m_function;
    FlowGraph m_graph;
    std::map<ir::Buffer, std::size_t> m_nodeOf;
    std::vector<Use> m_uses;                                                           ///< By node.
    std::map<std::pair<std::size_t, std::optional<std::size_t>>, std::size_t> m_boxes; ///< By node and stage.
    std::set<std::size_t> m_written;                                                   ///< Boxes, so far.
    std::map<Turn, std::vector<FlowWire>> m_wanted;
};

} // namespace

FlowGraph flowGraphOf(const ir::Function& function, const std::set<std::size_t>& open) {
    return GraphBuilder(function).build(open);
}

} // namespace kshelf
