#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace kshelf {

/// Shared between long work and whoever watches it from another thread.
struct Progress {
    std::atomic<int> done = 0;
    std::atomic<int> total = 0;
    std::atomic<bool> cancelled = false;
};

/// Calls `step(0)` to `step(count - 1)` on all cores. After a cancellation the remaining steps are skipped.
/// A loop inside a step stays on that step's thread.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& step, Progress* progress = nullptr);

} // namespace kshelf
