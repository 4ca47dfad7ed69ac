#include "core/deliver/export_write.h"

#include "core/base/atomic_write.h"
#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf {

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
    std::vector<FileChange> changes;
    for (const ExportWrite& write : writes) {
        if (write.existing && overwrite == Overwrite::Refuse)
            return refusal(write.changesNothing() ? phrase("already exists, and holds this very export")
                                                  : phrase("already exists"),
                           write.path);
        if (write.existing && readBytes(write.path, write.path).value_or(*write.existing + ' ') != *write.existing)
            return refusal(phrase("has changed since it was compared, so it is not replaced"), write.path);
        changes.push_back({write.path, write.text, write.existing, write.executable});
    }
    return writeFiles(changes);
}

} // namespace kshelf
