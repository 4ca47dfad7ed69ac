#pragma once

#include <QCoreApplication>
#include <QEvent>
#include <QWidget>

#include <chrono>
#include <cstdlib>
#include <functional>

namespace kshelf::test {

/// Since the runner started this program, so that loading its libraries counts.
inline double secondsSinceStart() {
    const std::chrono::nanoseconds started(qgetenv("STARTED_NS").toLongLong());
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch() - started).count();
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
