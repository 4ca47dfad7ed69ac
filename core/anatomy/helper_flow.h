// The dataflow inside a `vf` or SIMT helper: from the tiles that it loads, through registers, to those that it stores.
#pragma once

#include "core/anatomy/dataflow.h"

#include <set>

namespace kshelf {

/// One operation as it is written, however often it was inlined or unrolled.
struct HelperOperation {
    std::size_t operation = 0; ///< The first in the function that stands for it.
    std::set<ir::Buffer> reads;
    std::set<ir::Buffer> writes;
    std::set<std::size_t> sources; ///< The others in the list whose results it takes.
};

/// `calls` are steps of one helper. Masks and constants, which depend on no tile, are left out.
std::vector<HelperOperation> helperFlowOf(const ir::Function& function, const std::vector<const FlowStep*>& calls);

} // namespace kshelf
