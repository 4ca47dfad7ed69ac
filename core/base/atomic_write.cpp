#include "core/base/atomic_write.h"

#include "core/base/phrase.h"
#include "core/base/write_guards.h"

#include <QDir>
#include <QRandomGenerator>
#include <QSaveFile>

#include <sys/stat.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <cstring>
#include <deque>

namespace kshelf {
namespace {

constexpr QIODevice::OpenMode writing = QIODevice::WriteOnly | QIODevice::Unbuffered;

Failure notWritten(const QString& cause, const std::string& path) {
    return badInput(phrase("cannot be written: {}", cause.toStdString()), path);
}

QString temporaryName(const QDir& folder) {
    return folder.filePath(".kshelf-" + QString::number(QRandomGenerator::system()->generate64(), 36));
}

/// The file must be unbuffered, because QSaveFile 6.4 commits even when its last flush fails.
bool writeAll(QFileDevice& file, std::string_view bytes) {
    const auto size = static_cast<qint64>(bytes.size());
    return file.seek(0) && file.write(bytes.data(), size) == size && file.resize(size) &&
           (fsync(file.handle()) == 0 || errno == EINVAL);
}

/// Access control lists are among them.
bool copyExtendedAttributes([[maybe_unused]] int from, [[maybe_unused]] int to) {
#ifdef Q_OS_LINUX
    constexpr std::size_t most = 65536; // Linux's limit on the list of names, and on one value
    std::string names(most, '\0');
    std::string value(most, '\0');
    names.resize(std::max<ssize_t>(flistxattr(from, names.data(), most), 0));
    fremovexattr(to, "system.posix_acl_access"); // inherited from the folder
    for (const char* name = names.c_str(); name < names.c_str() + names.size(); name += std::strlen(name) + 1) {
        const ssize_t size = fgetxattr(from, name, value.data(), most);
        if (size < 0 || fsetxattr(to, name, value.data(), size, 0) != 0)
            return false;
    }
#endif
    return true;
}

/// False if `to` cannot stand in for `from` in everything but its content.
bool copyMetadata(int from, int to) {
    struct stat status {};
    return fstat(from, &status) == 0 && status.st_nlink == 1 && fchown(to, status.st_uid, status.st_gid) == 0 &&
           copyExtendedAttributes(from, to) && fchmod(to, status.st_mode & ALLPERMS) == 0;
}

/// One file's new content, which no reader sees until it is placed.
class StagedFile final {
public:
    StagedFile(const FileChange& change, const QString& target) : m_change(change), m_target(target) {}

    Result<void> stage() {
        if (m_change.before) {
            if (auto same = openUnchanged(); !same)
                return same;
        }
        m_output.setFileName(m_change.before ? m_target.fileName() : temporaryName(QFileInfo(m_target).dir()));
        if (!m_output.open(writing) || !writeAll(m_output, m_change.bytes))
            return notWritten(m_output.errorString(), m_change.path);
        m_inPlace = m_change.before && !copyMetadata(m_target.handle(), m_output.handle());
        if (m_change.executable && !m_change.before)
            m_output.setPermissions(m_output.permissions() | QFile::ExeOwner | QFile::ExeGroup | QFile::ExeOther);
        return {};
    }

    Result<void> place() {
        if (m_inPlace) {
            m_touched = true;
            return writeAll(m_target, m_change.bytes) ? Result<void>()
                                                      : notWritten(m_target.errorString(), m_change.path);
        }
        if (!m_output.commit())
            return notWritten(m_output.errorString(), m_change.path);
        QFile fresh(m_output.fileName());
        m_touched = m_change.before || fresh.rename(m_target.fileName()); // which never replaces
        if (m_touched)
            return {};
        const QString cause = fresh.errorString();
        fresh.remove();
        const QFileInfo rival(m_target);
        return rival.exists() || rival.isSymLink() ? refusal(phrase("already exists"), m_change.path)
                                                   : notWritten(cause, m_change.path);
    }

    bool takeBack() {
        if (!m_touched)
            return true;
        if (m_inPlace)
            return writeAll(m_target, *m_change.before);
        if (!m_change.before)
            return m_target.remove();
        const FileChange reverse{m_change.path, *m_change.before, m_change.bytes};
        StagedFile restored(reverse, m_target.fileName());
        return restored.stage() && restored.place();
    }

    const std::string& path() const { return m_change.path; }

private:
    Result<void> openUnchanged() {
        const bool isThere = QFileInfo(m_target).isFile();
        if (isThere && !m_target.open(writing | QIODevice::ReadOnly | QIODevice::ExistingOnly))
            return notWritten(m_target.errorString(), m_change.path);
        if (!isThere ||
            m_target.read(static_cast<qint64>(m_change.before->size()) + 1).toStdString() != m_change.before)
            return refusal(phrase("has changed since it was compared, so it is not replaced"), m_change.path);
        return {};
    }

    const FileChange& m_change;
    QFile m_target;
    QSaveFile m_output;
    bool m_inPlace = false;
    bool m_touched = false;
};

/// One call of `writeFiles`. The folders that it made and left empty go with it.
class Transaction final {
public:
    explicit Transaction(const std::vector<FileChange>& changes) : m_changes(changes) {}
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    ~Transaction() {
        m_files.clear();
        for (const QString& folder : m_madeFolders)
            QDir().rmdir(folder);
    }

    Result<void> run() {
        const QString newFolder = sharedNewFolder();
        const QString stagingFolder = newFolder.isEmpty() ? QString() : temporaryName(QFileInfo(newFolder).dir());
        QStringList folders;
        // New files are placed first, as one of them may be the copy of a file that is replaced.
        for (const bool replaces : {false, true}) {
            for (const FileChange& change : m_changes) {
                if (change.before.has_value() != replaces)
                    continue;
                QFileInfo target(QString::fromStdString(change.path));
                if (!stagingFolder.isEmpty())
                    target.setFile(QDir(stagingFolder), target.fileName());
                if (!makeFolder(target.absolutePath()))
                    return badInput(phrase("cannot be written: its folder cannot be created"), change.path);
                folders << (target.exists() ? target.canonicalPath() : target.dir().canonicalPath());
                m_files.emplace_back(change, target.absoluteFilePath());
            }
        }
        const FolderLock lock(folders);
        if (!lock.busyFolder().isEmpty())
            return refusal(phrase("is locked by another program, so nothing was written"),
                           lock.busyFolder().toStdString());
        auto written = stageAndPlace();
        if (written && !newFolder.isEmpty() && !QDir().rename(stagingFolder, newFolder))
            written = QFileInfo::exists(newFolder)
                          ? refusal(phrase("already exists"), newFolder.toStdString())
                          : badInput(phrase("cannot be written: its folder cannot be created"), m_files.front().path());
        if (!written)
            takeBack(written.error());
        return written;
    }

private:
    /// Several files for one folder that is not there yet appear with it, by one rename that no kill can split.
    QString sharedNewFolder() const {
        const auto folderOf = [](const FileChange& change) {
            return QFileInfo(QString::fromStdString(change.path)).absolutePath();
        };
        if (m_changes.size() < 2)
            return {};
        const QString folder = folderOf(m_changes.front());
        const bool shared =
            std::ranges::all_of(m_changes, [&](const FileChange& change) { return folderOf(change) == folder; });
        return shared && !QFileInfo::exists(folder) ? folder : QString();
    }

    bool makeFolder(const QString& path) {
        QStringList missing;
        for (QString folder = path; !QFileInfo::exists(folder); folder = QFileInfo(folder).absolutePath())
            missing << folder;
        m_madeFolders = missing + m_madeFolders;
        return QDir().mkpath(path);
    }

    Result<void> stageAndPlace() {
        for (const auto step : {&StagedFile::stage, &StagedFile::place}) {
            for (StagedFile& file : m_files) {
                if (auto done = (file.*step)(); !done)
                    return done;
            }
        }
        return {};
    }

    void takeBack(Error& error) {
        for (StagedFile& file : m_files) {
            if (!file.takeBack())
                error.cause = phrase("{}; and {} could not be put back", error.cause, file.path());
        }
    }

    const std::vector<FileChange>& m_changes;
    std::deque<StagedFile> m_files;
    QStringList m_madeFolders; ///< The deepest first.
};

} // namespace

Result<void> writeFiles(const std::vector<FileChange>& changes) {
    const DeferredSignals deferred;
    return Transaction(changes).run();
}

Result<void> createFile(const std::string& path, std::string_view bytes) {
    return writeFiles({{path, bytes}});
}

Result<void> replaceFile(const std::string& path, std::string_view bytes) {
    QFile file(QString::fromStdString(path));
    // Opening a pipe could wait for ever.
    if (!QFileInfo(file).isFile())
        return badInput(phrase("is not a regular file"), path);
    if (!file.open(QIODevice::ReadOnly))
        return notWritten(file.errorString(), path);
    const std::string before = file.readAll().toStdString();
    return writeFiles({{path, bytes, before}});
}

} // namespace kshelf
