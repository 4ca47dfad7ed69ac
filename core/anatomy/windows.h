// Which part of a tensor each load and store moves, axis by axis.
#pragma once

#include "core/anatomy/scalars.h"

namespace kshelf {

/// One load or store, along one axis of its tensor.
struct Window {
    std::size_t operation = 0;
    bool isLoad = false;
    std::optional<std::size_t> tileAxis; ///< Nothing for an axis of which the tile takes one element.
    long long tileExtent = 1;
    Scalar offset;              ///< In elements.
    Scalar length;              ///< The valid shape there, or else the tile's extent.
    bool isNarrowed = false;    ///< A valid shape is set before it, from a tensor's size.
    Scalar guard;               ///< Computed from all the conditions that decide whether it runs.
    bool isConditional = false; ///< It may be left out in some round of its loops.
};

/// By axis, then in program order.
using TensorWindows = std::vector<std::vector<Window>>;

/// By parameter. Empty for one that is reached in any other way too: through a view, by element, or in another layout.
std::vector<TensorWindows> windowsOf(const ir::Function& function, const Scalars& scalars);

} // namespace kshelf
