#pragma once

#include "core/deliver/left_out.h"
#include "core/select/sample.h"

namespace kshelf {

/// An export as it would be written, with all that the user should see first.
struct ExportPlan {
    std::string name; ///< The kernel's, after any renaming.
    std::string fileName;
    std::string text;
    std::string sourceDiskPath;
    Standing standing;            ///< Of the source. The export itself has none.
    std::vector<bool> takenLines; ///< By line number in the source.
    std::vector<LeftOut> leftOut;
    std::vector<Caution> cautions;
    std::vector<DriverStep> driverSteps;
    std::vector<HeaderPart> notes;
};

/// One kernel with exactly its dependencies. `newName`, if given, renames it.
Result<ExportPlan> planExport(const Sample& sample, const Kernel& kernel,
                              const std::optional<std::string>& newName = {});

std::string inheritsNothing();

} // namespace kshelf
