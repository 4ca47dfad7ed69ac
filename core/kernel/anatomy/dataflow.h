#pragma once

#include "core/kernel/anatomy/anatomy.h"

namespace kshelf {

/// A tensor, or a tile with its aliases.
struct FlowNode {
    Buffers members;
    Space space = Space::Unknown;
    std::vector<std::size_t> operations; ///< Those that write it, and those that read it and write nothing.
    std::vector<long long> mutexIds;     ///< Of all its members.
    bool handoff = false;                ///< One kind of core writes it, and the other reads it.
    bool written = false;
};

struct FlowEdge {
    enum class Kind {
        Data,
        Scratch, ///< From a scratch tile to the result that it helps with.
        View,    ///< From a tile to one that shares some of its bytes.
    };
    std::size_t from = 0;
    std::size_t to = 0;
    Kind kind = Kind::Data;
    bool handoff = false;
    std::string label; ///< The first operation that makes it.
    int line = 0;
};

struct Dataflow {
    std::vector<FlowNode> nodes; ///< In the order of their first use; unused tiles last.
    std::vector<FlowEdge> edges;
};

Dataflow dataflowOf(const Anatomy& anatomy);
/// From source space to destination space, for every move and operation, once each.
std::vector<std::pair<Space, Space>> flowsOf(const Anatomy& anatomy);

} // namespace kshelf
