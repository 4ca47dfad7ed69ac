// The parts that a kernel's steps fall into: its sections, and the stages within them.
#pragma once

#include "core/anatomy/dataflow.h"

namespace kshelf {

struct Stage {
    ir::Section section = ir::Section::None;
    std::string_view name; ///< Of the helper. Empty for the steps that stand in a section itself.
    int line = 0;
};

struct Stages {
    std::vector<Stage> list;         ///< In the order of their first steps.
    std::vector<std::size_t> ofStep; ///< For each step, its place in `list`.
};

/// A stage is a `pipeline.stage`, or else a helper that a section calls. A helper that holds all of its section is
/// looked into, and one with a single step is no stage.
Stages stagesOf(const ir::Function& function, const std::vector<FlowStep>& steps);

} // namespace kshelf
