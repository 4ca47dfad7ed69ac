// How data moves between a kernel's tensors and tiles: the steps, and what they read and write.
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
    ir::Buffers unclear;   ///< It is given these, but the operation table does not say for what.
    Strings inner;         ///< The `vf` and `simt` calls inside a helper, once each.
    std::size_t first = 0; ///< Its operations in the function run from `first` to `last`.
    std::size_t last = 0;
    std::optional<std::size_t> helper; ///< The call, if it is a helper.
};

/// A tensor, or a tile with its aliases.
struct FlowNode {
    ir::Buffers members;
    ir::Space space = ir::Space::Unknown;
    std::vector<long long> mutexIds; ///< Of all its members.
    bool handoff = false;            ///< One kind of core writes it, and the other reads it.
    ir::Buffers alternatives;        ///< In a `FlowGraph`, the tiles that take turns with it.
};

struct Dataflow {
    std::vector<FlowNode> nodes; ///< In the order of their first use; unused tiles last.
};

/// One operation alone, even if it stands in a helper.
FlowStep stepOf(const ir::Function& function, std::size_t operation);
/// In program order.
std::vector<FlowStep> everyStepOf(const ir::Function& function);
/// As `everyStepOf`, but steps that are alike and on one line, as from an unrolled loop, are one.
std::vector<FlowStep> stepsOf(const ir::Function& function);
Dataflow dataflowOf(const ir::Function& function);
/// From source space to destination space, for every step, once each. An unclear operand gives unknown to unknown.
std::vector<std::pair<ir::Space, ir::Space>> flowsOf(const ir::Function& function);
/// The function's own gaps, with each operation that the table lacks and each operand that cannot be traced.
std::vector<ir::Gap> gapsOf(const ir::Function& function);

} // namespace kshelf
