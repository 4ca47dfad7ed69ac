#pragma once

#include "core/anatomy/memory_map.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/adapt/constants.h"
#include "core/deliver/adapt/trial.h"

namespace kshelf::ui {

/// What the export dialog shows of an adaptation, or of a kernel that has none yet. It is made off the GUI thread.
struct AdaptPreview {
    std::vector<adapt::Constant> constants; ///< These two are of the source: what there is to change.
    Strings dtypes;

    AdaptedPtr adapted; ///< Null if nothing was asked, or the text cannot be rewritten.
    std::optional<Error> refusal;
    std::vector<Adaptation> alternatives;

    AnatomyPtr anatomy; ///< Of `adapted`, else of the source. Null for another dialect.
    MemoryMap memory;
    Findings findings;
    Trial trial; ///< For the dry run. It has no kernel if the text cannot be rewritten.
};

AdaptPreview previewAdaptation(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                               const ir::Target* platform);

} // namespace kshelf::ui
