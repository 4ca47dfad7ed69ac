#pragma once

#include "core/select/known_fits.h"

#include <QThreadPool>
#include <QTimer>

#include <deque>
#include <map>

namespace kshelf::ui {

/// Works out fits in the background, one on each core, and remembers them.
class FitFinder final : public QObject {
    Q_OBJECT

public:
    FitFinder();
    ~FitFinder() override;

    /// Asks for these, the first soonest, and cancels all other work. An empty shape asks for nothing.
    void find(const std::vector<FitSubject>& subjects, const Extents& shape);
    /// Null for the built-in capacities. What was known is forgotten.
    void setPlatform(std::shared_ptr<const ir::Target> platform);
    const KnownFits& known(const Extents& shape) { return m_known[shape]; }

signals:
    /// More are known. Results that come close together are announced once.
    void progressed();

private:
    void startWaiting();
    void finish(const std::string& key, ShapeFit fit);

    std::shared_ptr<const ir::Target> m_platform;
    Extents m_shape;
    std::map<Extents, KnownFits> m_known;
    std::deque<FitSubject> m_waiting;
    std::map<std::string, std::shared_ptr<Progress>> m_running;
    QTimer m_typingPause;
    QTimer m_announcement;
    QThreadPool m_pool; ///< Its own, so that no other job queues behind a thousand dry runs.
};

} // namespace kshelf::ui
