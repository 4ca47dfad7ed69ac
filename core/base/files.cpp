#include "core/base/files.h"

#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/unsaved.h"

#include <QDateTime>
#include <QDir>
#include <QRandomGenerator>

#ifdef Q_OS_LINUX
#include <sys/stat.h>
#endif

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <stdexcept>

namespace kshelf {
namespace {

QFileInfo infoOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path));
}

struct Entry {
    std::string name;
    bool isFolder = false;
    bool isLink = false;
};

/// Sorted by name. If `failure` is set, there may be more.
std::vector<Entry> listFolder(const std::string& folder, std::error_code& failure) {
    std::vector<Entry> entries;
    if (folder.starts_with(":/")) {
        for (const QFileInfo& resource : QDir(QString::fromStdString(folder)).entryInfoList())
            entries.push_back({resource.fileName().toStdString(), resource.isDir()});
    } else {
        // By way of ".", a folder fails too whose names can be read but whose files cannot be reached.
        for (fs::directory_iterator entry(fs::path(folder) / ".", failure); entry != fs::directory_iterator();
             entry.increment(failure)) {
            std::error_code dangling;
            entries.push_back(
                {entry->path().filename().string(), entry->is_directory(dangling), entry->is_symlink(dangling)});
        }
    }
    std::ranges::sort(entries, {}, &Entry::name);
    return entries;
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

/// Either may be empty. Unlike `joinPath`, it leaves `..` for the system to resolve.
std::string pathIn(const std::string& folder, const std::string& name) {
    return folder.empty() || name.empty() ? folder + name : folder + '/' + name;
}

bool isWanted(const Entry& entry, const std::string& folder, const std::string& path, const WalkOptions& options) {
    if (isOneOf(entry.name, {".git", ".hg", ".svn", "__pycache__"}))
        return false;
    if (entry.isLink && (entry.isFolder ? !options.entersLinkedFolders : realPath(folder + '/' + path).empty()))
        return false;
    return !options.takes || options.takes(path, entry.isFolder);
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
    if (auto unsaved = UnsavedFile::at(path))
        return std::move(unsaved->text);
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
    Strings names = entriesIn(folder);
    std::erase_if(names,
                  [&](const std::string& name) { return name.starts_with('.') || !isFolder(folder + '/' + name); });
    return names;
}

Strings entriesIn(const std::string& folder) {
    std::error_code failure;
    Strings names;
    for (Entry& entry : listFolder(folder, failure))
        names.push_back(std::move(entry.name));
    return names;
}

std::string versionOf(const std::string& path) {
    constexpr qint64 clockTick = 30; // ms
    if (const auto unsaved = UnsavedFile::at(path))
        return fmt::format("unsaved {}", unsaved->serial);
    const auto status = statusOf(path);
    if (!status)
        return {};
    // A second write within one tick of the file system's clock would leave the times as they are.
    const bool unsettled = std::abs(QDateTime::currentMSecsSinceEpoch() - status->changed) < clockTick;
    return fmt::format("{} {} {} {}", status->size, status->changed, status->modified,
                       unsettled ? QRandomGenerator::global()->generate64() : 0);
}

FileList filesBelow(const std::string& folder, const WalkOptions& options) {
    FileList list;
    std::set<std::string> entered{realPath(folder)};
    std::deque<std::string> pending{""};
    std::size_t taken = 0;
    const auto take = [&](const Entry& entry, const std::string& path) {
        if (!isWanted(entry, folder, path, options))
            return;
        if (entry.isFolder && options.entersLinkedFolders && !entered.insert(realPath(folder + '/' + path)).second)
            return;
        list.complete = ++taken < limits::filesInFolder;
        if (entry.isFolder)
            pending.push_back(path);
        else
            list.paths.push_back(path);
        if (entry.isLink && !entry.isFolder)
            list.links.push_back(path);
    };
    for (; !pending.empty() && list.complete; pending.pop_front()) {
        const std::string& below = pending.front();
        std::error_code failure;
        for (const Entry& entry : listFolder(pathIn(folder, below), failure)) {
            if (list.complete)
                take(entry, pathIn(below, entry.name));
        }
        if (failure)
            list.unreadable.push_back(
                {.cause = phrase("cannot be read: {}", failure.message()), .path = below.empty() ? "." : below});
    }
    std::ranges::sort(list.paths);
    std::ranges::sort(list.links);
    return list;
}

} // namespace kshelf
