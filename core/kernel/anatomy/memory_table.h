#pragma once

#include "core/kernel/anatomy/memory_map.h"

namespace kshelf {
inline namespace legacy {

/// A slot, a gap or a tile that could not be placed, in words.
struct MemoryRow {
    enum class Kind { Slot, Shared, Overlap, Faulty, Gap, Unknown };
    Kind kind = Kind::Slot;
    std::string name;
    std::string address;
    std::string bytes;
    std::string type;
    std::string mutex;
    std::string note;
    int line = 0;

    Strings cells() const { return {name, address, bytes, type, mutex, note}; }
};

Strings memoryColumns();
MemoryRow rowOf(const Anatomy& anatomy, const SpaceMap& map, const Region& region);
/// By address; what has no place comes last.
std::vector<MemoryRow> rowsOf(const Anatomy& anatomy, const SpaceMap& map);
/// "197184 of 253952 bytes (77%)".
std::string describeUse(const SpaceMap& map);
/// `name[slot]`, or the name alone for a tile with one slot.
std::string slotName(const Tile& tile, std::size_t slot);
std::string hexAddress(long long address);

/// One table for each space, under a line that says where the capacities come from.
std::string memoryMarkdown(const Anatomy& anatomy, const Platform& platform);

} // namespace legacy
} // namespace kshelf
