#include "core/base/atomic_write.h"

#include "core/base/files.h"
#include "core/base/phrase.h"

#include <QDir>
#include <QRandomGenerator>
#include <QSaveFile>

#include <deque>

namespace kshelf {
namespace {

Failure notWritten(const QString& cause, const std::string& path) {
    return badInput(phrase("cannot be written: {}", cause.toStdString()), path);
}

Result<void> stage(QSaveFile& output, std::string_view bytes, const std::string& shownAs) {
    const auto size = static_cast<qint64>(bytes.size());
    // Unbuffered, because QSaveFile 6.4 commits even when its last flush fails.
    if (!output.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || output.write(bytes.data(), size) != size)
        return notWritten(output.errorString(), shownAs);
    return {};
}

/// One file's new content, under a name of its own until it is placed.
class StagedFile final {
public:
    explicit StagedFile(const FileChange& change) : m_change(change), m_target(QString::fromStdString(change.path)) {}

    /// Adds the folders that it makes to `folders`, the deepest first.
    Result<void> prepare(QStringList& folders) {
        QStringList missing;
        for (QString folder = m_target.absolutePath(); !QFileInfo::exists(folder);
             folder = QFileInfo(folder).absolutePath())
            missing << folder;
        folders = missing + folders;
        if (!QDir().mkpath(m_target.absolutePath()))
            return badInput(phrase("cannot be written: its folder cannot be created"), m_change.path);
        const QString ownName = ".kshelf-" + QString::number(QRandomGenerator::system()->generate64(), 36);
        m_output.setFileName(m_change.before ? m_target.absoluteFilePath() : m_target.absoluteDir().filePath(ownName));
        auto staged = stage(m_output, m_change.bytes, m_change.path);
        if (staged && m_change.executable)
            m_output.setPermissions(m_output.permissions() | QFile::ExeOwner | QFile::ExeGroup | QFile::ExeOther);
        return staged;
    }

    Result<void> place() {
        if (!m_output.commit())
            return notWritten(m_output.errorString(), m_change.path);
        // QFile::rename never replaces.
        QFile fresh(m_output.fileName());
        if (m_change.before || fresh.rename(m_target.absoluteFilePath()))
            return {};
        const QString cause = fresh.errorString();
        fresh.remove();
        return pathExists(m_change.path) ? refusal(phrase("already exists"), m_change.path)
                                         : notWritten(cause, m_change.path);
    }

    bool takeBack() const {
        return m_change.before ? replaceFile(m_change.path, *m_change.before).has_value()
                               : QFile::remove(m_target.absoluteFilePath());
    }

private:
    const FileChange& m_change;
    QFileInfo m_target;
    QSaveFile m_output;
};

Result<void> stageAndPlace(const std::vector<FileChange>& changes, QStringList& folders) {
    std::deque<StagedFile> files;
    for (const FileChange& change : changes) {
        if (auto prepared = files.emplace_back(change).prepare(folders); !prepared)
            return prepared;
    }
    for (std::size_t at = 0; at < files.size(); ++at) {
        auto placed = files[at].place();
        if (placed)
            continue;
        for (std::size_t earlier = 0; earlier < at; ++earlier) {
            if (!files[earlier].takeBack())
                placed.error().cause =
                    phrase("{}; and {} could not be put back", placed.error().cause, changes[earlier].path);
        }
        return placed;
    }
    return {};
}

} // namespace

Result<void> writeFiles(const std::vector<FileChange>& changes) {
    QStringList folders;
    auto written = stageAndPlace(changes, folders);
    for (const QString& folder : written ? QStringList() : folders)
        QDir().rmdir(folder);
    return written;
}

Result<void> createFile(const std::string& path, std::string_view bytes) {
    return writeFiles({{path, bytes}});
}

Result<void> replaceFile(const std::string& path, std::string_view bytes) {
    QSaveFile output(QString::fromStdString(path));
    auto staged = stage(output, bytes, path);
    return !staged || output.commit() ? staged : notWritten(output.errorString(), path);
}

} // namespace kshelf
