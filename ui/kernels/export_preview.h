#pragma once

#include "core/deliver/scaffold/scaffold.h"
#include "ui/kernels/adapt/adapt_preview.h"
#include "ui/widgets/code_text.h"

namespace kshelf::ui {

/// All that the export dialog shows of one plain export or scaffold. It is made off the GUI thread.
struct ExportPreview {
    struct File {
        QString name;
        CodeText code;
    };

    Result<ExportPlan> plan = refusal({});
    Result<std::vector<ExportWrite>> writes = refusal({});
    bool onlyNameIsWrong = false; ///< There is no plan, and `files` shows the kernel under its own name.
    std::vector<File> files;
    std::string firstText; ///< Of the file that holds the kernel.
    Strings gaps;
    CodeText diff;
    AdaptPreview adapting;
    CodeText changes; ///< What the adaptation does to the code.
    CodeText ran;     ///< The file that the dry run is given.

    /// The paths of the files that are there already, and would change.
    Strings replacedPaths() const;
    bool changesNothing() const;
};

/// Without a `folder` nothing can be written, but the rest is there.
ExportPreview previewExport(const Sample& sample, const Kernel& kernel, const std::string& name,
                            std::optional<ScaffoldOptions> scaffold, const std::string& folder, AdaptPreview adapting);

} // namespace kshelf::ui
