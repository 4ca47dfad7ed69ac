#pragma once

#include "core/deliver/extraction.h"
#include "core/deliver/left_out.h"
#include "core/select/sample.h"

namespace kshelf {

/// An export as it would be written, with all that the user should see first.
struct ExportPlan {
    std::string name; ///< The kernel's, after any renaming.
    std::string fileName;
    std::string text;
    std::string code; ///< The text without its licence and its opening comment.
    std::string sourceDiskPath;
    std::string sourceHash; ///< As in the origin line.
    /// Empty if the export defines `name`. Else the function in it that must be called to get the kernel.
    std::string factory;
    Standing standing;            ///< Of the source. The export itself has none.
    std::vector<bool> takenLines; ///< By line number in the source.
    std::vector<LeftOut> leftOut;
    std::vector<Caution> cautions;
    std::vector<DriverStep> driverSteps;
    std::vector<HeaderPart> notes;
    std::shared_ptr<const Adapted> adapted; ///< Null for a kernel that is exported as it is.
    std::string changes;                    ///< What the adaptation changes in `code`, as a diff.
};

/// One kernel with exactly its dependencies. `newName`, if given, renames it. `adapted` is null, or is of this kernel.
Result<ExportPlan> planExport(const Sample& sample, const Kernel& kernel,
                              const std::optional<std::string>& newName = {},
                              const std::shared_ptr<const Adapted>& adapted = {});

/// The last step of `planExport`, for a kernel that has been taken out with more than its own needs.
Result<ExportPlan> planExportOf(const Sample& sample, const Kernel& kernel, const std::string& name,
                                Result<Extraction> extraction);

/// The origin line's `code-hash` of an export, which ignores comments. The extension of `path` gives the language.
std::string exportedCodeHash(std::string_view path, std::string_view text);

std::string inheritsNothing();

} // namespace kshelf
