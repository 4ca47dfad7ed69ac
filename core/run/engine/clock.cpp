#include "core/run/engine/clock.h"

#include <algorithm>
#include <functional>

namespace kshelf::run {
namespace {

std::shared_ptr<const DeviceTicks> joined(const std::shared_ptr<const DeviceTicks>& a,
                                          const std::shared_ptr<const DeviceTicks>& b) {
    if (a == nullptr || std::ranges::equal(*a, *b, std::less_equal()))
        return b;
    if (std::ranges::equal(*b, *a, std::less_equal()))
        return a;
    auto both = std::make_shared<DeviceTicks>(*a);
    std::ranges::transform(*a, *b, both->begin(), std::ranges::max);
    return both;
}

} // namespace

void Clock::join(const Clock& other) {
    for (std::size_t lane = 0; lane < laneCount; ++lane)
        own[lane] = std::max(own[lane], other.own[lane]);
    if (other.others != nullptr && other.others != others)
        others = joined(others, other.others);
    step = std::max(step, other.step);
}

Clock Clock::sentFrom(std::size_t core, std::size_t coreCount) const {
    auto all = std::make_shared<DeviceTicks>(others != nullptr ? *others : DeviceTicks(coreCount * laneCount));
    std::ranges::copy(own, all->begin() + static_cast<std::ptrdiff_t>(core * laneCount));
    return {.others = std::move(all), .step = step};
}

void Clock::receive(const Clock& sent, std::size_t core) {
    join(sent);
    for (std::size_t lane = 0; lane < laneCount; ++lane)
        own[lane] = std::max(own[lane], sent.ofOtherCore(core, lane));
}

} // namespace kshelf::run
