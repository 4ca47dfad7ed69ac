// A memory map in words, for the window and the command line alike.
#pragma once

#include "core/anatomy/memory_map.h"
#include "core/base/text.h"

namespace kshelf {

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
MemoryRow rowOf(const ir::Function& function, const SpaceMap& map, const Region& region);
/// By address; what has no place comes last.
std::vector<MemoryRow> rowsOf(const ir::Function& function, const SpaceMap& map);
/// "197184 of 253952 bytes (77%)".
std::string describeUse(const SpaceMap& map);
/// `name[slot]`, or the name alone for a tile with one slot.
std::string slotName(const ir::Tile& tile, std::size_t slot);
std::string hexAddress(long long address);
/// "fp32 16×512".
std::string describeType(const ir::Tile& tile);

/// One table for each space, under a line that says where the capacities come from.
std::string memoryMarkdown(const ir::Function& function, const ir::Target& target);

} // namespace kshelf
