// Where the data of one box of the dataflow comes from, and where it goes.
#pragma once

#include "core/anatomy/flow_graph.h"

namespace kshelf {

struct FlowPaths {
    enum class Part {
        Apart,
        Chosen,
        Upstream,
        Downstream, ///< Also what is on a cycle through the chosen box.
        Beside,     ///< Its scratch tile, a tile over the same bytes, or the same tile in another stage.
    };

    std::vector<Part> boxes;
    std::vector<Part> wires;
    std::vector<std::size_t> sources; ///< The boxes that it takes data from directly.
    std::vector<std::size_t> targets; ///< Those that take data from it directly.
};

FlowPaths pathsThrough(const FlowGraph& graph, std::size_t box);

} // namespace kshelf
