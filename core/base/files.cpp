#include "core/base/files.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"

#include <QDateTime>
#include <QDirIterator>
#include <QRandomGenerator>

#ifdef Q_OS_LINUX
#include <sys/stat.h>
#endif

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace kshelf {
namespace {

QFileInfo infoOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path));
}

Strings namesIn(const std::string& folder, QDir::Filters kinds) {
    Strings names;
    for (QDirIterator entries(QString::fromStdString(folder), kinds | QDir::NoDotAndDotDot); entries.hasNext();)
        names.push_back(entries.nextFileInfo().fileName().toStdString());
    std::sort(names.begin(), names.end());
    return names;
}

struct FileStatus {
    qint64 size = 0;
    qint64 changed = 0; ///< In ms since the epoch, as `modified` is.
    qint64 modified = 0;
};

std::optional<FileStatus> statusOf(const std::string& path) {
#ifdef Q_OS_LINUX
    // Qt 6.4 turns each time into local time, which takes a global lock and looks at the time zone's file.
    const auto milliseconds = [](const timespec& time) {
        return qint64{time.tv_sec} * 1000 + time.tv_nsec / 1'000'000;
    };
    if (struct stat found{}; !path.starts_with(':') && stat(path.c_str(), &found) == 0)
        return FileStatus{found.st_size, milliseconds(found.st_ctim), milliseconds(found.st_mtim)};
#endif
    const QFileInfo info = infoOf(path);
    if (!info.exists())
        return std::nullopt;
    return FileStatus{info.size(), info.metadataChangeTime().toMSecsSinceEpoch(),
                      info.lastModified().toMSecsSinceEpoch()};
}

} // namespace

bool isFile(const std::string& path) {
    return infoOf(path).isFile();
}

bool isFolder(const std::string& path) {
    return infoOf(path).isDir();
}

bool pathExists(const std::string& path) {
    const QFileInfo info = infoOf(path);
    return info.exists() || info.isSymLink();
}

std::string absolutePath(const std::string& path) {
    return QDir::cleanPath(infoOf(path).absoluteFilePath()).toStdString();
}

std::string realPath(const std::string& path) {
    const QFileInfo info = infoOf(path);
    return info.exists() ? info.canonicalFilePath().toStdString() : std::string();
}

Result<std::string> readBytes(const std::string& path, const std::string& shownAs) {
    constexpr auto mostBytes = static_cast<qint64>(limits::fileMebibytes) << 20U;
    const QFileInfo info = infoOf(path);
    if (!info.exists())
        return badInput(phrase("no such file"), shownAs);
    // Opening a pipe or a device could wait for ever.
    if (!info.isFile())
        return badInput(phrase("is not a regular file"), shownAs);
    if (info.size() > mostBytes)
        return badInput(phrase("is larger than the limit of {} MiB", limits::fileMebibytes), shownAs);
    QFile file(info.filePath());
    std::string bytes(info.size(), '\0');
    const qint64 count =
        file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) ? file.read(bytes.data(), info.size()) : -1;
    if (count < 0)
        return badInput(phrase("cannot be read: {}", file.errorString().toStdString()), shownAs);
    bytes.resize(count);
    return bytes;
}

Result<DecodedText> readText(const std::string& path, const std::string& shownAs) {
    const auto bytes = readBytes(path, shownAs);
    if (!bytes)
        return Failure(bytes.error());
    return decode(*bytes, shownAs);
}

std::string resourceText(const std::string& name) {
    auto bytes = readBytes(":/" + name, name);
    if (!bytes)
        throw std::logic_error(bytes.error().message());
    return std::move(*bytes);
}

Strings subfolders(const std::string& folder) {
    return namesIn(folder, QDir::Dirs);
}

Strings entriesIn(const std::string& folder) {
    return namesIn(folder, QDir::AllEntries | QDir::Hidden | QDir::System);
}

std::string versionOf(const std::string& path) {
    constexpr qint64 clockTick = 30; // ms
    const auto status = statusOf(path);
    if (!status)
        return {};
    // A second write within one tick of the file system's clock would leave the times as they are.
    const bool unsettled = std::abs(QDateTime::currentMSecsSinceEpoch() - status->changed) < clockTick;
    return fmt::format("{} {} {} {}", status->size, status->changed, status->modified,
                       unsettled ? QRandomGenerator::global()->generate64() : 0);
}

FileList filesBelow(const std::string& folder) {
    FileList list;
    Strings pending{""};
    while (!pending.empty() && list.complete) {
        const std::string prefix = std::move(pending.back());
        pending.pop_back();
        QDirIterator entries(QString::fromStdString(join({folder, prefix}, "/")),
                             QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
        while (entries.hasNext() && list.complete) {
            const QFileInfo entry = entries.nextFileInfo();
            const std::string name = entry.fileName().toStdString();
            if (isOneOf(name, {".git", ".hg", ".svn", "__pycache__"}) || (entry.isSymLink() && !entry.exists()))
                continue;
            if (!entry.isDir() && entry.isSymLink())
                list.links.push_back(prefix + name);
            if (!entry.isDir())
                list.paths.push_back(prefix + name);
            else if (!entry.isSymLink())
                pending.push_back(prefix + name + '/');
            list.complete = list.paths.size() < limits::filesInFolder;
        }
    }
    std::sort(list.paths.begin(), list.paths.end());
    std::sort(list.links.begin(), list.links.end());
    return list;
}

} // namespace kshelf
