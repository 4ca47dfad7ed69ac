#pragma once

#include "core/base/work.h"

#include <QObject>

#include <memory>

class QSemaphore;

namespace kshelf::ui {

/// Work off the GUI thread, of which only the latest counts: starting again drops the earlier result.
class Job final : public QObject {
public:
    using QObject::QObject;
    ~Job() override { cancel(); }

    /// `work(progress)` runs on another thread and must own what it uses; `done(result)` runs on this one.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        run([work = std::move(work), done = std::move(done)](Progress& progress) -> std::function<void()> {
            return [done, result = std::make_shared<decltype(work(progress))>(work(progress))] {
                done(std::move(*result));
            };
        });
    }

    /// Waits for at most one frame, so that a quick result is painted together with whatever asked for it.
    void awaitBriefly();
    void cancel();
    bool isRunning() const { return m_progress != nullptr; }
    /// Null unless it is running.
    const Progress* progress() const { return m_progress.get(); }

private:
    void run(std::function<std::function<void()>(Progress&)> work);

    std::shared_ptr<Progress> m_progress;
    std::shared_ptr<QSemaphore> m_posted;
};

} // namespace kshelf::ui
