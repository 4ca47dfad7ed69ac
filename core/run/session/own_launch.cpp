#include "core/run/session/own_launch.h"

#include <algorithm>

namespace kshelf::run {
namespace {

auto agreesWith(const KnownShapes& shapes) {
    return [&](const ir::TestedLaunch::Tensor& tensor) {
        return tensor.shape && tensor.parameter < shapes.size() && tensor.shape == shapes[tensor.parameter];
    };
}

} // namespace

bool hasShapes(const ir::TestedLaunch& launch, const KnownShapes& shapes) {
    return std::ranges::all_of(launch.tensors, agreesWith(shapes));
}

const ir::TestedLaunch* launchForCores(const std::vector<ir::TestedLaunch>& launches, const KnownShapes& shapes) {
    const auto best = std::ranges::max_element(launches, {}, [&](const ir::TestedLaunch& launch) {
        return std::tuple(launch.cores > 0, hasShapes(launch, shapes), launch.cores);
    });
    return best != launches.end() && best->cores > 0 ? &*best : nullptr;
}

const ir::TestedLaunch* launchForShapes(const std::vector<ir::TestedLaunch>& launches, const KnownShapes& given) {
    const auto best = std::ranges::max_element(launches, {}, [&](const ir::TestedLaunch& launch) {
        return std::pair(
            std::ranges::count_if(launch.tensors, agreesWith(given)),
            std::ranges::count_if(launch.tensors, [](const auto& each) { return each.shape.has_value(); }));
    });
    return best != launches.end() ? &*best : nullptr;
}

} // namespace kshelf::run
