#include "ui/widgets/job.h"

#include <QCoreApplication>
#include <QSemaphore>
#include <QThreadPool>

namespace kshelf::ui {
namespace {

/// Apart from the pool that core's parallel loops fill, so that a quick job never queues behind a long one.
QThreadPool& jobPool() {
    static auto* pool = [] {
        auto* made = new QThreadPool(QCoreApplication::instance());
        made->setMaxThreadCount(6);
        qAddPostRoutine([] { jobPool().waitForDone(); });
        return made;
    }();
    return *pool;
}

} // namespace

void Job::awaitBriefly() {
    constexpr int frame = 16; // ms
    // Qt delivers a posted result before a pending repaint, which has a lower priority.
    if (isRunning())
        m_posted->tryAcquire(1, frame);
}

void Job::cancel() {
    if (m_progress)
        std::exchange(m_progress, nullptr)->cancelled = true;
}

void Job::run(std::function<std::function<void()>(Progress&)> work) {
    cancel();
    m_progress = std::make_shared<Progress>();
    m_posted = std::make_shared<QSemaphore>();
    jobPool().start([this, progress = m_progress, posted = m_posted, work = std::move(work)] {
        if (progress->cancelled)
            return;
        // Destroying the job cancels it, on the GUI thread, so `this` is alive wherever it is used.
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [this, progress, deliver = work(*progress)] {
                if (progress->cancelled)
                    return;
                m_progress = nullptr;
                deliver();
            },
            Qt::QueuedConnection);
        posted->release();
    });
}

} // namespace kshelf::ui
