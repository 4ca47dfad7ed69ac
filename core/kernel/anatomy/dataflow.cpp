#include "core/kernel/anatomy/dataflow.h"

#include "core/base/algorithms.h"
#include "core/kernel/anatomy/memory_map.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

bool areAliases(const Tile& a, const Tile& b) {
    return a.isPlaced() && a.space == b.space && a.bytes == b.bytes &&
           std::is_permutation(a.slotList.begin(), a.slotList.end(), b.slotList.begin(), b.slotList.end(),
                               [](const Slot& first, const Slot& second) { return first.address == second.address; });
}

class Builder final {
public:
    explicit Builder(const Anatomy& anatomy) : m_anatomy(anatomy) {}

    Dataflow build() {
        for (std::size_t index = 0; index < m_anatomy.operations.size(); ++index)
            addOperation(index);
        for (std::size_t index = 0; index < m_anatomy.tiles.size(); ++index)
            nodeOf({true, index});
        markHandoffs();
        addViews();
        return std::move(m_flow);
    }

private:
    std::size_t nodeOf(Buffer buffer) {
        if (const auto found = m_nodes.find(buffer); found != m_nodes.end())
            return found->second;
        FlowNode node{.space = m_anatomy.spaceOf(buffer)};
        for (std::size_t index = 0; buffer.isTile && index < m_anatomy.tiles.size(); ++index) {
            const Tile& tile = m_anatomy.tiles[index];
            if (index != buffer.index && !areAliases(tile, m_anatomy.tiles[buffer.index]))
                continue;
            node.members.push_back({true, index});
            node.handoff = node.handoff || tile.handoff;
            for (const Slot& slot : tile.slotList)
                append(node.mutexIds, slot.mutexIds);
        }
        if (!buffer.isTile)
            node.members.push_back(buffer);
        std::sort(node.mutexIds.begin(), node.mutexIds.end());
        node.mutexIds.erase(std::unique(node.mutexIds.begin(), node.mutexIds.end()), node.mutexIds.end());
        for (const Buffer& member : node.members)
            m_nodes[member] = m_flow.nodes.size();
        m_flow.nodes.push_back(std::move(node));
        return m_flow.nodes.size() - 1;
    }

    void connect(FlowEdge edge) {
        if (edge.from != edge.to && m_edges.insert({edge.from, edge.to}).second)
            m_flow.edges.push_back(std::move(edge));
    }

    void addOperation(std::size_t index) {
        const Operation& operation = m_anatomy.operations[index];
        for (const Buffer& source : operation.reads)
            nodeOf(source);
        for (const Buffer& owner : operation.writes.empty() ? operation.reads : operation.writes) {
            auto& listed = m_flow.nodes[nodeOf(owner)].operations;
            if (listed.empty() || listed.back() != index)
                listed.push_back(index);
        }
        for (const Buffer& target : operation.writes) {
            const std::size_t to = nodeOf(target);
            m_flow.nodes[to].written = true;
            m_writers[to].insert(operation.section);
            for (const Buffer& source : operation.reads)
                connect({.from = nodeOf(source), .to = to, .label = operation.name, .line = operation.line});
        }
    }

    void markHandoffs() {
        std::set<std::pair<std::size_t, std::size_t>> crossings;
        for (const Operation& operation : m_anatomy.operations) {
            const Section other = operation.section == Section::Cube ? Section::Vector : Section::Cube;
            for (const Buffer& source : operation.reads) {
                if (operation.section == Section::None || !m_writers[nodeOf(source)].contains(other))
                    continue;
                m_flow.nodes[nodeOf(source)].handoff = true;
                for (const Buffer& target : operation.writes)
                    crossings.insert({nodeOf(source), nodeOf(target)});
            }
        }
        for (FlowEdge& edge : m_flow.edges)
            edge.handoff = crossings.contains({edge.from, edge.to});
    }

    /// After the data edges, which they must not displace.
    void addViews() {
        for (const Operation& operation : m_anatomy.operations) {
            for (const Buffer& scratch : operation.writes.empty() ? Buffers() : operation.scratch)
                connect({nodeOf(scratch), nodeOf(operation.writes.front()), FlowEdge::Kind::Scratch, false,
                         operation.name, operation.line});
        }
        for (const SpaceMap& map : memoryOf(m_anatomy, {})) {
            for (const Region& region : map.regions) {
                if (region.relation == Region::Relation::Own)
                    continue;
                const std::size_t from = nodeOf({true, map.regions[region.other].tile});
                const std::size_t to = nodeOf({true, region.tile});
                if (!m_edges.contains({to, from}))
                    connect({.from = from,
                             .to = to,
                             .kind = FlowEdge::Kind::View,
                             .line = m_anatomy.tiles[region.tile].line});
            }
        }
    }

    const Anatomy& m_anatomy;
    Dataflow m_flow;
    std::map<Buffer, std::size_t> m_nodes;
    std::set<std::pair<std::size_t, std::size_t>> m_edges;
    std::map<std::size_t, std::set<Section>> m_writers;
};

} // namespace

Dataflow dataflowOf(const Anatomy& anatomy) {
    return Builder(anatomy).build();
}

std::vector<std::pair<Space, Space>> flowsOf(const Anatomy& anatomy) {
    std::vector<std::pair<Space, Space>> flows;
    for (const Operation& operation : anatomy.operations) {
        for (const Buffer& source : operation.reads) {
            for (const Buffer& target : operation.writes) {
                const std::pair flow(anatomy.spaceOf(source), anatomy.spaceOf(target));
                if (std::find(flows.begin(), flows.end(), flow) == flows.end())
                    flows.push_back(flow);
            }
        }
    }
    return flows;
}

} // namespace kshelf
