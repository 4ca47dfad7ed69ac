#pragma once

#include "core/deliver/export_plan.h"

namespace kshelf {

/// What writing an export would do to the disk.
struct ExportWrite {
    std::string path;
    std::string text;
    std::optional<std::string> existing; ///< The bytes now at `path`.
    std::string diff;                    ///< From those to the export.
    bool executable = false;
    std::string kept; ///< Says which of the user's work this write keeps. Empty if none.

    bool changesNothing() const { return existing == text; }
};

/// If so, a scaffold's TODOs may be filled in already.
bool keepsUsersWork(const std::vector<ExportWrite>& writes);

/// `destination` is a folder if it is one, ends in `/` or is new and has no extension; else it is the file.
Result<ExportWrite> planWrite(const ExportPlan& plan, const std::string& destination);

/// For any text at exactly this path. It is never the file at `sourcePath`.
Result<ExportWrite> planFile(const std::string& path, std::string text, const std::string& sourcePath = {});

enum class Overwrite { Refuse, Confirmed };

/// Atomic. It replaces only the bytes that the plan saw, so a confirmation covers what was shown and nothing newer.
Result<void> applyWrite(const ExportWrite& write, Overwrite overwrite);

/// All the files are written, or none.
Result<void> applyWrites(const std::vector<ExportWrite>& writes, Overwrite overwrite);

} // namespace kshelf
