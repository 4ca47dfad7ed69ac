#include "core/deliver/export_write.h"

#include "core/base/atomic_write.h"
#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

bool keepsUsersWork(const std::vector<ExportWrite>& writes) {
    return std::ranges::any_of(writes, [](const ExportWrite& write) { return !write.kept.empty(); });
}

Result<ExportWrite> planWrite(const ExportPlan& plan, const std::string& destination) {
    if (destination.empty())
        return badInput(phrase("no file or folder is given to export to"));
    const bool intoFolder =
        isFolder(destination) || destination.ends_with('/') ||
        (!pathExists(destination) && !boost::contains(fs::path(destination).filename().string(), "."));
    return planFile(intoFolder ? destination + (destination.ends_with('/') ? "" : "/") + plan.fileName : destination,
                    plan.text, plan.sourceDiskPath);
}

Result<ExportWrite> planFile(const std::string& path, std::string text, const std::string& sourcePath) {
    ExportWrite write{path, std::move(text)};
    if (!pathExists(path))
        return write;
    if (!sourcePath.empty() && realPath(path) == realPath(sourcePath))
        return refusal(phrase("is the export's own source, and is never replaced"), path);
    auto existing = readBytes(path, path);
    if (!existing)
        return Failure(existing.error());
    const auto decoded = decode(*existing, path);
    write.diff = unifiedDiff(decoded ? decoded->text : *existing, write.text, path, phrase("to be written"));
    write.existing = std::move(*existing);
    return write;
}

Result<void> applyWrite(const ExportWrite& write, Overwrite overwrite) {
    return applyWrites({write}, overwrite);
}

Result<void> applyWrites(const std::vector<ExportWrite>& writes, Overwrite overwrite) {
    // Files that are already right do not stand in the way of the rest, so a run that was killed can be repeated.
    const bool changesAny = !std::ranges::all_of(writes, &ExportWrite::changesNothing);
    std::vector<FileChange> changes;
    for (const ExportWrite& write : writes) {
        const bool isRight = write.changesNothing() && write.kept.empty();
        if (write.existing && overwrite == Overwrite::Refuse && !(isRight && changesAny))
            return refusal(isRight ? phrase("already exists, and holds this very export") : phrase("already exists"),
                           write.path);
        if (!write.changesNothing())
            changes.push_back({write.path, write.text, write.existing, write.executable});
    }
    return writeFiles(changes);
}

} // namespace kshelf
