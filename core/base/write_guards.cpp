#include "core/base/write_guards.h"

#include <QDeadlineTimer>
#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

namespace kshelf {
namespace {

constexpr std::array endingSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
std::mutex handlersMutex;
std::atomic<int> pendingSignal = 0;

} // namespace

// A signal mask would cover only this thread, and any other would take the signal.
DeferredSignals::DeferredSignals() : m_onlyOne(handlersMutex) {
    struct sigaction remember {};
    remember.sa_handler = [](int number) {
        // A file over `ulimit -f` is told by its failed write.
        if (number != SIGXFSZ)
            pendingSignal = number;
    };
    remember.sa_flags = SA_RESTART;
    for (const int number : endingSignals)
        sigaction(number, &remember, &m_previous.emplace_back());
}

DeferredSignals::~DeferredSignals() {
    for (std::size_t i = 0; i < endingSignals.size(); ++i)
        sigaction(endingSignals.at(i), &m_previous[i], nullptr);
    if (const int number = pendingSignal.exchange(0))
        std::raise(number);
}

FolderLock::FolderLock(QStringList folders) {
    using namespace std::chrono_literals;
    const QDeadlineTimer deadline(10s);
    folders.sort(); // one order for every writer, so none waits for another in a circle
    folders.removeDuplicates();
    for (const QString& folder : folders) {
        const int descriptor = open(QFile::encodeName(folder).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor < 0)
            continue;
        m_descriptors.push_back(descriptor);
        // A file system without locks gives another error, and is written all the same.
        while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            if (deadline.hasExpired()) {
                m_busyFolder = folder;
                return;
            }
            std::this_thread::sleep_for(5ms);
        }
    }
}

FolderLock::~FolderLock() {
    for (const int descriptor : m_descriptors)
        close(descriptor);
}

} // namespace kshelf
