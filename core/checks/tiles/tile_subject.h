#pragma once

#include "core/base/rule.h"
#include "core/kernel/anatomy/memory_map.h"

namespace kshelf {

/// One kernel, as the tile rules see it.
struct TileSubject {
    const std::string& path;
    const std::string& kernel;
    const Anatomy& anatomy;
    const Platform& platform;
    MemoryMap memory;

    /// Counts the kernel as examined if it has a placed slot, and notes what could not be placed.
    void countPlaced(Outcome& outcome) const;
};

Check<TileSubject> tileOverflow();
Check<TileSubject> tileAlignment();
Check<TileSubject> tileOverlap();
Check<TileSubject> mutexRange();
Check<TileSubject> unguardedTile();

} // namespace kshelf
