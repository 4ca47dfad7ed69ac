#pragma once

#include "core/run/engine/memory.h"
#include "core/run/model/step.h"

namespace kshelf::run {

/// A memory, as one access sees it.
struct Region {
    Memory& memory;
    ir::Space space;
    std::string_view name; ///< Of the tile or the tensor.
    std::uint16_t tile = Mark::noTile;
};

/// Records an access whose bytes are known to lie in the memory, and reports what it is at odds with.
Bytes touch(Step& step, const Region& region, const Runs& runs, Access kind);

} // namespace kshelf::run
