#pragma once

#include "core/anatomy/flow_graph.h"
#include "ui/inspect/dataflow/graphviz.h"

namespace kshelf::ui {

/// Adds hidden boxes and links that put each stage under the one before it, so that the diagram suits a narrow pane.
/// Stages that feed each other both ways are left side by side. The sketch must hold the graph's boxes and wires.
void stackStages(const FlowGraph& graph, Sketch& sketch);

} // namespace kshelf::ui
