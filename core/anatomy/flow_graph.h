// A kernel's dataflow as boxes and wires, grouped by stage.
#pragma once

#include "core/anatomy/stages.h"

#include <set>

namespace kshelf {

struct FlowBox {
    enum class Kind {
        Buffer,    ///< A tensor or a tile.
        Helper,    ///< A `vf` or SIMT helper, closed.
        Operation, ///< One inside an open helper.
    };

    Kind kind = Kind::Buffer;
    std::optional<std::size_t> stage; ///< Nothing for a tile that is never used.
    int line = 0;
    std::size_t node = 0; ///< Of a buffer, in `FlowGraph::nodes`. A tile that several stages fill has a box in each.
    std::vector<std::size_t> steps; ///< Of a buffer: those that write it, or read it and write nothing. No helpers.
    std::size_t helper = 0;         ///< Of the other kinds, in `FlowGraph::helpers`.
    std::size_t operation = 0;      ///< Of an operation, in the function.
};

/// The calls of one helper in one stage that write the same tiles.
struct FlowHelper {
    std::vector<std::size_t> steps;
    std::size_t stage = 0;
    bool isOpen = false;
};

struct FlowWire {
    enum class Kind {
        Data,
        View,    ///< The data is written as one tile and read as another, over the same bytes.
        Scratch, ///< From a scratch tile to the result that it helps with.
        Overlap, ///< The two share bytes, and each has data of its own.
    };

    std::size_t from = 0;
    std::size_t to = 0;
    Kind kind = Kind::Data;
    int line = 0;
    bool handoff = false; ///< From one kind of core to the other.
    bool returns = false; ///< It closes a cycle. The wires without this form none.

    bool carriesData() const { return kind == Kind::Data || kind == Kind::View; }
};

struct FlowGraph {
    std::vector<FlowStep> steps;
    /// Those of `dataflowOf`. Tiles of one type among which an operand chooses are one, as a group's slots are.
    std::vector<FlowNode> nodes;
    Stages stages;
    std::vector<FlowHelper> helpers; ///< The same whichever of them are open.
    std::vector<FlowBox> boxes;
    std::vector<FlowWire> wires;
};

/// `open` holds the numbers of the helpers that are shown by their operations.
FlowGraph flowGraphOf(const ir::Function& function, const std::set<std::size_t>& open = {});

} // namespace kshelf
