#pragma once

#include "core/anatomy/flow_graph.h"
#include "ui/inspect/dataflow/graphviz.h"

namespace kshelf::ui {

/// Adds hidden boxes and links that put each stage under the one before it, so that the diagram suits a narrow pane.
/// A link back into an earlier stage is turned round. The sketch must hold the graph's boxes and wires.
void stackStages(const FlowGraph& graph, Sketch& sketch);

} // namespace kshelf::ui
