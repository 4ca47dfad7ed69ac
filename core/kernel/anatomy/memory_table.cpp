#include "core/kernel/anatomy/memory_table.h"

#include "core/base/phrase.h"
#include "core/kernel/anatomy/describe.h"

#include <fmt/format.h>

namespace kshelf {
inline namespace legacy {
namespace {

using Kind = MemoryRow::Kind;

std::string markdownRow(const Strings& cells) {
    std::string row = "|";
    for (const std::string& cell : cells) {
        row += ' ';
        for (const char letter : cell)
            row.append(contains("|\\*<`", std::string_view(&letter, 1)) ? "\\" : "").push_back(letter);
        row += " |";
    }
    return row + '\n';
}

} // namespace

Strings memoryColumns() {
    return {phrase("Slot"), phrase("Address"), phrase("Bytes"), phrase("Type"), phrase("Mutex"), phrase("Note")};
}

std::string slotName(const Tile& tile, std::size_t slot) {
    return tile.slotList.size() > 1 ? tile.name + '[' + std::to_string(slot) + ']' : tile.name;
}

std::string hexAddress(long long address) {
    return fmt::format("{}0x{:05X}", address < 0 ? "-" : "", address < 0 ? -address : address);
}

MemoryRow rowOf(const Anatomy& anatomy, const SpaceMap& map, const Region& region) {
    const Tile& tile = anatomy.tiles[region.tile];
    MemoryRow row{.name = slotName(tile, region.slot),
                  .address = hexAddress(region.address),
                  .bytes = std::to_string(region.bytes),
                  .type = describeType(tile),
                  .mutex = joinNumbers(tile.slotList[region.slot].mutexIds),
                  .line = tile.line};
    if (row.mutex.empty() && tile.hasMutex)
        row.mutex = "?";
    Strings notes;
    if (region.relation != Region::Relation::Own) {
        const Region& other = map.regions[region.other];
        const std::string name = slotName(anatomy.tiles[other.tile], other.slot);
        row.kind = region.relation == Region::Relation::Overlap ? Kind::Overlap : Kind::Shared;
        notes.push_back(region.relation == Region::Relation::Alias  ? phrase("alias of {}", name)
                        : region.relation == Region::Relation::View ? phrase("view of {}", name)
                                                                    : phrase("overlaps {}", name));
    }
    const auto fault = [&](std::string note) {
        row.kind = Kind::Faulty;
        notes.push_back(std::move(note));
    };
    if (map.capacity && region.end() > *map.capacity)
        fault(phrase("ends {} bytes past the capacity", region.end() - *map.capacity));
    if (region.address < 0)
        fault(phrase("starts below address 0"));
    if (region.address % alignmentOf(map.space) != 0)
        fault(phrase("not aligned to {}", alignmentOf(map.space)));
    row.note = join(notes, "; ");
    return row;
}

std::vector<MemoryRow> rowsOf(const Anatomy& anatomy, const SpaceMap& map) {
    std::vector<MemoryRow> rows;
    auto gap = map.gaps.begin();
    for (const Region& region : map.regions) {
        for (; gap != map.gaps.end() && gap->address < region.address; ++gap)
            rows.push_back({Kind::Gap, phrase("(gap)"), hexAddress(gap->address), std::to_string(gap->bytes)});
        rows.push_back(rowOf(anatomy, map, region));
    }
    for (const std::size_t index : map.unplaced) {
        const Tile& tile = anatomy.tiles[index];
        const bool hasAddress = tile.slotList.size() == 1 && tile.slotList.front().address;
        rows.push_back({.kind = Kind::Unknown,
                        .name = tile.name,
                        .address = hasAddress ? hexAddress(tile.slotList.front().address.value_or(0)) : "?",
                        .bytes = tile.bytes ? std::to_string(*tile.bytes) : "?",
                        .type = describeType(tile),
                        .note = phrase("unknown, line {}", tile.line),
                        .line = tile.line});
    }
    return rows;
}

std::string describeUse(const SpaceMap& map) {
    if (map.regions.empty())
        return phrase("not known");
    if (!map.capacity)
        return map.complete ? phrase("{} bytes, capacity not known", map.end)
                            : phrase("at least {} bytes, capacity not known", map.end);
    const std::string use = map.complete ? phrase("{} of {} bytes", map.end, *map.capacity)
                                         : phrase("at least {} of {} bytes", map.end, *map.capacity);
    if (map.overflows())
        return phrase("{}, {} over", use, map.end - *map.capacity);
    // Rounded down, so that only a full space says 100%.
    const double share = *map.capacity > 0 ? static_cast<double>(map.end) / static_cast<double>(*map.capacity) : 0;
    return phrase("{} ({}%)", use, static_cast<int>(100 * share));
}

std::string memoryMarkdown(const Anatomy& anatomy, const Platform& platform) {
    std::string text = phrase("Capacities: {}", platform.describe()) + '\n';
    for (const SpaceMap& map : memoryOf(anatomy, platform)) {
        text += fmt::format("\n**{}**: {}\n\n{}| --- | --- | ---: | --- | --- | --- |\n", spaceName(map.space),
                            describeUse(map), markdownRow(memoryColumns()));
        for (const MemoryRow& row : rowsOf(anatomy, map))
            text += markdownRow(row.cells());
    }
    return text;
}

} // namespace legacy
} // namespace kshelf
