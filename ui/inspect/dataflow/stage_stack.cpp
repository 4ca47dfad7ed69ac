#include "ui/inspect/dataflow/stage_stack.h"

#include <algorithm>

namespace kshelf::ui {
namespace {

using StageSet = std::set<std::size_t>;

/// `feeders` has, for each stage, those with a link into it. The one with the fewest still to come goes next.
std::vector<std::size_t> stackingOrder(std::vector<StageSet> feeders, StageSet waiting) {
    std::vector<std::size_t> order;
    while (!waiting.empty()) {
        order.push_back(std::ranges::min(waiting, {}, [&](std::size_t stage) { return feeders[stage].size(); }));
        waiting.erase(order.back());
        for (StageSet& each : feeders)
            each.erase(order.back());
    }
    return order;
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
    const std::vector<std::size_t> order = stackingOrder(feeders, stages);
    for (Sketch::Link& link : sketch.links) {
        if (std::ranges::find(order, stageOf(link.upper)) > std::ranges::find(order, stageOf(link.lower))) {
            std::swap(link.upper, link.lower);
            std::swap(link.pointsDown, link.pointsUp);
        }
    }
    for (std::size_t level = 1; level < order.size(); ++level) {
        const std::size_t joint = sketch.boxes.size();
        sketch.boxes.push_back({QSizeF(1, 1)});
        for (std::size_t box = 0; box < graph.boxes.size(); ++box) {
            if (stageOf(box) == order[level - 1] && !haveLower.contains(box))
                sketch.links.push_back({.upper = box, .lower = joint, .isHidden = true});
            if (stageOf(box) == order[level] && !haveUpper.contains(box))
                sketch.links.push_back({.upper = joint, .lower = box, .isHidden = true});
        }
    }
}

} // namespace kshelf::ui
