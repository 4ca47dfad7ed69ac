#pragma once

#include <QCoreApplication>
#include <QEvent>
#include <QWidget>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>

namespace kshelf::test {

struct Seconds {
    double wall = 0;
    double cpu = 0; ///< Of all this process's threads.
};

/// Since the runner started this program, so that loading its libraries counts.
inline Seconds secondsSinceStart() {
    const std::chrono::nanoseconds started(qgetenv("STARTED_NS").toLongLong());
    return {std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch() - started).count(),
            static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

/// One line for the runner.
inline void print(const char* name, Seconds seconds) {
    std::printf("%s %f %f\n", name, seconds.wall, seconds.cpu);
}

/// Runs the event loop until `widget` has been painted while `ready` holds.
inline void waitForPaint(QWidget* widget, const std::function<bool()>& ready) {
    struct Watcher final : QObject {
        std::function<bool()> isReady;
        bool painted = false;
        bool eventFilter(QObject*, QEvent* event) override {
            painted = painted || (event->type() == QEvent::Paint && isReady());
            return false;
        }
    } watcher;
    watcher.isReady = ready;
    widget->installEventFilter(&watcher);
    while (!watcher.painted)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

} // namespace kshelf::test
