#pragma once

#include "core/deliver/excerpt.h"
#include "core/deliver/left_out.h"

namespace kshelf {

/// A kernel taken out of its source, in any dialect, before it is given its opening comment.
struct Extraction {
    Excerpt excerpt;
    std::vector<LeftOut> leftOut;
    std::vector<Caution> cautions;
    std::vector<SourcePtr> copiedFrom; ///< The other files that it holds code from.
    std::string factory;               ///< As in `ExportPlan`.
};

} // namespace kshelf
