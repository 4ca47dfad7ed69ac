// How data moves between a kernel's tensors and tiles: as a list of steps, and as a graph.
#pragma once

#include "core/base/text.h"
#include "core/ir/buffers.h"

namespace kshelf {

/// One operation that touches data. A `vf` or SIMT helper is one step, named after the helper.
struct FlowStep {
    std::string_view name;
    int line = 0;
    ir::Section section = ir::Section::None;
    std::optional<ir::Pipe> pipe;
    ir::Buffers reads;
    ir::Buffers writes;
    ir::Buffers scratch;
    ir::Buffers unclear; ///< It is given these, but the operation table does not say for what.
    Strings inner;       ///< The `vf` and `simt` calls inside a helper, once each.
};

/// A tensor, or a tile with its aliases.
struct FlowNode {
    ir::Buffers members;
    ir::Space space = ir::Space::Unknown;
    std::vector<std::size_t> steps;  ///< Those that write it, and those that read it and write nothing.
    std::vector<long long> mutexIds; ///< Of all its members.
    bool handoff = false;            ///< One kind of core writes it, and the other reads it.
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
    std::vector<FlowStep> steps;
    std::vector<FlowNode> nodes; ///< In the order of their first use; unused tiles last.
    std::vector<FlowEdge> edges;
};

/// In program order. Steps that are alike and on one line, as from an unrolled loop, are one.
std::vector<FlowStep> stepsOf(const ir::Function& function);
Dataflow dataflowOf(const ir::Function& function);
/// From source space to destination space, for every step, once each. An unclear operand gives unknown to unknown.
std::vector<std::pair<ir::Space, ir::Space>> flowsOf(const ir::Function& function);
/// The function's own gaps, with each operation that the table lacks and each operand that cannot be traced.
std::vector<ir::Gap> gapsOf(const ir::Function& function);

} // namespace kshelf
