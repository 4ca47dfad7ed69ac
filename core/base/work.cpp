#include "core/base/work.h"

#include <QtConcurrentMap>

#include <numeric>

namespace kshelf {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& step, Progress* progress) {
    Progress unwatched;
    Progress& watched = progress != nullptr ? *progress : unwatched;
    watched.done = 0;
    watched.total = static_cast<int>(count);
    std::vector<std::size_t> indexes(count);
    std::iota(indexes.begin(), indexes.end(), 0);
    QtConcurrent::blockingMap(indexes, [&](std::size_t index) {
        if (watched.cancelled)
            return;
        step(index);
        ++watched.done;
    });
}

} // namespace kshelf
