#include "core/anatomy/flow_paths.h"

#include <utility>

namespace kshelf {
namespace {

using PathPart = FlowPaths::Part;

void followWires(const FlowGraph& graph, std::size_t start, PathPart way, FlowPaths& paths) {
    const bool down = way == PathPart::Downstream;
    std::vector<std::vector<std::size_t>> leaving(graph.boxes.size());
    for (std::size_t at = 0; at < graph.wires.size(); ++at) {
        if (const FlowWire& wire = graph.wires[at]; wire.carriesData())
            leaving[down ? wire.from : wire.to].push_back(at);
    }
    for (std::vector<std::size_t> pending{start}; !pending.empty();) {
        const std::size_t box = pending.back();
        pending.pop_back();
        for (const std::size_t wire : std::exchange(leaving[box], {})) {
            const std::size_t reached = down ? graph.wires[wire].to : graph.wires[wire].from;
            paths.wires[wire] = paths.boxes[reached] = way;
            pending.push_back(reached);
        }
    }
}

} // namespace

FlowPaths pathsThrough(const FlowGraph& graph, std::size_t box) {
    FlowPaths paths{std::vector(graph.boxes.size(), PathPart::Apart), std::vector(graph.wires.size(), PathPart::Apart)};
    const FlowBox& chosen = graph.boxes[box];
    for (std::size_t at = 0; at < graph.boxes.size(); ++at) {
        const FlowBox& other = graph.boxes[at];
        if (chosen.kind == FlowBox::Kind::Buffer && other.kind == chosen.kind && other.node == chosen.node)
            paths.boxes[at] = PathPart::Beside;
    }
    for (std::size_t at = 0; at < graph.wires.size(); ++at) {
        const FlowWire& wire = graph.wires[at];
        if (wire.from != box && wire.to != box)
            continue;
        const std::size_t other = wire.from == box ? wire.to : wire.from;
        if (wire.carriesData())
            (wire.from == box ? paths.targets : paths.sources).push_back(other);
        else
            paths.wires[at] = paths.boxes[other] = PathPart::Beside;
    }
    followWires(graph, box, PathPart::Upstream, paths);
    followWires(graph, box, PathPart::Downstream, paths);
    paths.boxes[box] = PathPart::Chosen;
    return paths;
}

} // namespace kshelf
