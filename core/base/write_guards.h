#pragma once

#include <QStringList>

#include <csignal>
#include <mutex>
#include <vector>

// What keeps signals and other writers out of a write that has begun.
namespace kshelf {

/// While it lives, a signal that asks the program to end is held back. It is delivered afterwards.
class DeferredSignals final {
public:
    DeferredSignals();
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals();

private:
    std::scoped_lock<std::mutex> m_onlyOne; ///< Handlers belong to the whole process.
    std::vector<struct sigaction> m_previous;
};

/// An advisory lock on folders. It leaves no file behind, and ends with the process.
class FolderLock final {
public:
    /// Waits some seconds for another holder.
    explicit FolderLock(QStringList folders);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    /// The one that was not given up in time. Empty if there is none.
    const QString& busyFolder() const { return m_busyFolder; }

private:
    std::vector<int> m_descriptors;
    QString m_busyFolder;
};

} // namespace kshelf
