#include "ui/widgets/fit_finder.h"

#include <QGuiApplication>

#include <set>

namespace kshelf::ui {

FitFinder::FitFinder() {
    using namespace std::chrono_literals;
    m_typingPause.setInterval(200ms);
    m_typingPause.setSingleShot(true);
    m_announcement.setInterval(100ms);
    m_announcement.setSingleShot(true);
    connect(&m_typingPause, &QTimer::timeout, this, &FitFinder::startWaiting);
    connect(&m_announcement, &QTimer::timeout, this, [this] {
        // Rows that move between a press and its release would lose the click.
        if (QGuiApplication::mouseButtons() != Qt::NoButton)
            m_announcement.start();
        else
            emit progressed();
    });
}

FitFinder::~FitFinder() {
    find({}, {});
    m_pool.waitForDone();
}

void FitFinder::find(const std::vector<FitSubject>& subjects, const Extents& shape) {
    const bool isNewShape = std::exchange(m_shape, shape) != shape;
    if (isNewShape)
        m_typingPause.start(); // 8192x1024 is typed by way of eight other shapes
    std::set<std::string_view> wanted;
    std::vector<const FitSubject*> unknown;
    for (const FitSubject& subject : subjects) {
        if (!shape.empty() && !known(shape).contains(subject.key) && wanted.insert(subject.key).second)
            unknown.push_back(&subject);
    }
    std::erase_if(m_running,
                  [&](const auto& run) { return run.second->cancelled = isNewShape || !wanted.contains(run.first); });
    m_waiting.clear();
    for (const FitSubject* subject : unknown) {
        if (!m_running.contains(subject->key))
            m_waiting.push_back(*subject);
    }
    startWaiting();
}

void FitFinder::setPlatform(std::shared_ptr<const ir::Target> platform) {
    m_platform = std::move(platform);
    find({}, {});
    m_known.clear();
    m_announcement.start();
}

void FitFinder::startWaiting() {
    for (; !m_typingPause.isActive() && !m_waiting.empty() && std::ssize(m_running) < m_pool.maxThreadCount();
         m_waiting.pop_front()) {
        const auto progress = m_running[m_waiting.front().key] = std::make_shared<Progress>();
        m_pool.start([this, progress, subject = m_waiting.front(), shape = m_shape, platform = m_platform] {
            if (progress->cancelled)
                return;
            QMetaObject::invokeMethod(
                this,
                [this, progress, key = subject.key,
                 fit = fitOf(*subject.source, *subject.kernel, shape, platform.get(), progress.get())] {
                    if (!progress->cancelled)
                        finish(key, fit);
                },
                Qt::QueuedConnection);
        });
    }
}

void FitFinder::finish(const std::string& key, ShapeFit fit) {
    m_known[m_shape].emplace(key, std::move(fit));
    m_running.erase(key);
    startWaiting();
    if (!m_announcement.isActive())
        m_announcement.start();
}

} // namespace kshelf::ui
