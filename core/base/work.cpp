#include "core/base/work.h"

#include <QScopedValueRollback>
#include <QtConcurrentMap>

#include <algorithm>
#include <numeric>

namespace kshelf {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& step, Progress* progress) {
    static thread_local bool isInStep = false;
    Progress unwatched;
    Progress& watched = progress != nullptr ? *progress : unwatched;
    watched.done = 0;
    watched.total = static_cast<int>(count);
    std::vector<std::size_t> indexes(count);
    std::iota(indexes.begin(), indexes.end(), 0);
    const auto take = [&](std::size_t index) {
        if (watched.cancelled)
            return;
        const QScopedValueRollback stepping(isInStep, true);
        step(index);
        ++watched.done;
    };
    // The outer loop may hold every thread of the pool, and would then wait for ever for one more.
    if (isInStep)
        std::ranges::for_each(indexes, take);
    else
        QtConcurrent::blockingMap(indexes, take);
}

} // namespace kshelf
