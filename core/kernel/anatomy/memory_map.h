#pragma once

#include "core/kernel/anatomy/platform.h"

namespace kshelf {
inline namespace legacy {

struct ByteRange {
    long long address = 0;
    long long bytes = 0;

    long long end() const { return address + bytes; }
};

/// One slot, where it lies.
struct Region : ByteRange {
    enum class Relation {
        Own,
        Alias,   ///< The same bytes as `other`.
        View,    ///< Wholly inside `other`.
        Overlap, ///< Partly over `other`.
    };
    std::size_t tile = 0;
    std::size_t slot = 0;
    Relation relation = Relation::Own;
    std::size_t other = 0; ///< An earlier region of the same space.
    std::size_t lane = 0;  ///< Regions in one lane do not overlap.
};
const char* relationName(Region::Relation relation);

struct SpaceMap {
    Space space = Space::Unknown;
    std::vector<Region> regions;       ///< By address, the larger first.
    std::vector<ByteRange> gaps;       ///< Unused bytes below `end`.
    std::vector<std::size_t> unplaced; ///< Tiles with a slot whose address or size is unknown.
    long long end = 0;                 ///< The highest end address.
    std::optional<long long> capacity;
    bool complete = true; ///< If not, `end` is a lower bound.

    bool overflows() const { return capacity && end > *capacity; }
};
using MemoryMap = std::vector<SpaceMap>;

/// One entry for each space that holds a tile.
MemoryMap memoryOf(const Anatomy& anatomy, const Platform& platform);
/// Every tile is placed, and no code that could declare another was skipped.
bool hasCompleteMemory(const Anatomy& anatomy);

} // namespace legacy
} // namespace kshelf
