#pragma once

#include "core/deliver/excerpt.h"
#include "core/deliver/left_out.h"

namespace kshelf {

struct Adapted;

/// A kernel taken out of its source, in any dialect, before it is given its opening comment.
struct Extraction {
    Excerpt excerpt;
    std::vector<LeftOut> leftOut;
    std::vector<Caution> cautions;
    std::vector<SourcePtr> copiedFrom;      ///< The other files that it holds code from.
    std::string factory;                    ///< As in `ExportPlan`.
    std::shared_ptr<const Adapted> adapted; ///< Null unless the excerpt is of an adapted source.
};

} // namespace kshelf
