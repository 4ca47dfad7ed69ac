#include "core/deliver/export_write.h"

#include "core/base/atomic_write.h"
#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

namespace kshelf {

Result<ExportWrite> planWrite(const ExportPlan& plan, const std::string& destination) {
    if (destination.empty())
        return badInput(phrase("no file or folder is given to export to"));
    const bool intoFolder = isFolder(destination) || destination.ends_with('/') ||
                            (!pathExists(destination) && !contains(fileNameOf(destination), "."));
    ExportWrite write{.path = destination, .text = plan.text};
    if (intoFolder)
        write.path.append(destination.ends_with('/') ? "" : "/").append(plan.fileName);
    if (!pathExists(write.path))
        return write;
    if (realPath(write.path) == realPath(plan.sourceDiskPath))
        return refusal(phrase("is the export's own source, and is never replaced"), write.path);
    auto existing = readBytes(write.path, write.path);
    if (!existing)
        return Failure(existing.error());
    const auto decoded = decode(*existing, write.path);
    write.diff = unifiedDiff(decoded ? decoded->text : *existing, plan.text, write.path, phrase("the export"));
    write.existing = std::move(*existing);
    return write;
}

Result<void> applyWrite(const ExportWrite& write, Overwrite overwrite) {
    if (!write.existing)
        return createFile(write.path, write.text);
    if (overwrite == Overwrite::Refuse)
        return refusal(write.changesNothing() ? phrase("already exists, and holds this very export")
                                              : phrase("already exists"),
                       write.path);
    if (const auto now = readBytes(write.path, write.path); !now || *now != *write.existing)
        return refusal(phrase("has changed since it was compared, so it is not replaced"), write.path);
    return replaceFile(write.path, write.text);
}

} // namespace kshelf
