#include "core/run/session/saved_files.h"

#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/run/session/npy.h"
#include "core/run/session/trace.h"

#include <QFile>

#include <deque>
#include <set>

namespace kshelf::run {

Result<void> checkFilesToSave(const Request& request) {
    Strings paths;
    for (const auto& [name, path] : request.outputs)
        paths.push_back(path);
    if (!request.trace.empty())
        paths.push_back(request.trace);
    std::set<std::string> places;
    for (const std::string& path : paths) {
        if (!places.insert(isFile(path) ? realPath(path) : absolutePath(path)).second)
            return badInput(phrase("is named for two results"), path);
        if (pathExists(path) && !isFile(path))
            return badInput(phrase("is not a regular file"), path);
        if (pathExists(path) && !request.replacesFiles)
            return refusal(phrase("already exists. Pass --force to replace it"), path);
    }
    return {};
}

Result<Strings> saveFiles(const Session& session, const Request& request) {
    std::deque<std::string> contents;
    std::vector<FileChange> changes;
    Strings paths;
    const auto add = [&](const std::string& path, std::string bytes) {
        paths.push_back(path);
        changes.push_back({path, contents.emplace_back(std::move(bytes))});
        if (QFile old(QString::fromStdString(path)); request.replacesFiles && isFile(path))
            changes.back().before =
                contents.emplace_back(old.open(QIODevice::ReadOnly) ? old.readAll().toStdString() : "");
    };
    for (const SessionTensor& tensor : session.tensors) {
        if (request.outputs.contains(tensor.name) && session.hasResults())
            add(request.outputs.at(tensor.name), formatNpy(*tensor.values));
    }
    if (!request.trace.empty())
        add(request.trace, formatTrace(*session.function, session.report));
    return writeFiles(changes).map([&] { return paths; });
}

} // namespace kshelf::run
