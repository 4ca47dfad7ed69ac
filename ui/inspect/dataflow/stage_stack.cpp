#include "ui/inspect/dataflow/stage_stack.h"

#include <algorithm>

namespace kshelf::ui {
namespace {

using StageSet = std::set<std::size_t>;

/// `feeders` has, for each stage, the stages with a link into it. Those on a cycle, and after one, share a level.
std::vector<StageSet> levelsOf(const std::vector<StageSet>& feeders, StageSet waiting) {
    std::vector<StageSet> levels;
    while (!waiting.empty()) {
        const auto ready = std::ranges::find_if(waiting, [&](std::size_t stage) {
            return std::ranges::none_of(feeders[stage], [&](std::size_t feeder) { return waiting.contains(feeder); });
        });
        for (const std::size_t stage : levels.emplace_back(ready != waiting.end() ? StageSet{*ready} : waiting))
            waiting.erase(stage);
    }
    return levels;
}

} // namespace

void stackStages(const FlowGraph& graph, Sketch& sketch) {
    const std::size_t unused = graph.stages.list.size();
    const auto stageOf = [&](std::size_t box) { return graph.boxes[box].stage.value_or(unused); };
    std::vector<StageSet> feeders(unused + 1);
    std::set<std::size_t> haveUpper;
    std::set<std::size_t> haveLower;
    for (const Sketch::Link& link : sketch.links) {
        if (stageOf(link.upper) != stageOf(link.lower)) {
            feeders[stageOf(link.lower)].insert(stageOf(link.upper));
        } else {
            haveLower.insert(link.upper);
            haveUpper.insert(link.lower);
        }
    }
    StageSet stages;
    for (std::size_t box = 0; box < graph.boxes.size(); ++box)
        stages.insert(stageOf(box));
    const std::vector<StageSet> levels = levelsOf(feeders, stages);
    for (std::size_t level = 1; level < levels.size(); ++level) {
        const std::size_t joint = sketch.boxes.size();
        sketch.boxes.push_back({QSizeF(1, 1)});
        for (std::size_t box = 0; box < graph.boxes.size(); ++box) {
            if (levels[level - 1].contains(stageOf(box)) && !haveLower.contains(box))
                sketch.links.push_back({.upper = box, .lower = joint, .isHidden = true});
            if (levels[level].contains(stageOf(box)) && !haveUpper.contains(box))
                sketch.links.push_back({.upper = joint, .lower = box, .isHidden = true});
        }
    }
}

} // namespace kshelf::ui
