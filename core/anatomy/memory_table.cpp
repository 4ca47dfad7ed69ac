#include "core/anatomy/memory_table.h"

#include "core/base/phrase.h"

#include <fmt/ranges.h>

namespace kshelf {
namespace {

using RowKind = MemoryRow::Kind;

std::string markdownRow(const Strings& cells) {
    std::string row = "|";
    for (const std::string& cell : cells) {
        row += ' ';
        for (const char letter : cell)
            row.append(std::string_view("|\\*<`").find(letter) != std::string_view::npos ? "\\" : "").push_back(letter);
        row += " |";
    }
    return row + '\n';
}

} // namespace

Strings memoryColumns() {
    return {phrase("Slot"), phrase("Address"), phrase("Bytes"), phrase("Type"), phrase("Mutex"), phrase("Note")};
}

std::string slotName(const ir::Tile& tile, std::size_t slot) {
    return tile.slotList.size() > 1 ? tile.name + '[' + std::to_string(slot) + ']' : tile.name;
}

std::string hexAddress(long long address) {
    return fmt::format("{}0x{:05X}", address < 0 ? "-" : "", address < 0 ? -address : address);
}

std::string describeType(const ir::Tile& tile) {
    return fmt::format("{} {}", tile.dtype.empty() ? "?" : tile.dtype,
                       tile.shape.empty() ? "?" : fmt::to_string(fmt::join(tile.shape, "×")));
}

MemoryRow rowOf(const ir::Function& function, const SpaceMap& map, const Region& region) {
    const ir::Tile& tile = function.tiles[region.tile];
    MemoryRow row{.name = slotName(tile, region.slot),
                  .address = hexAddress(region.address),
                  .bytes = std::to_string(region.bytes),
                  .type = describeType(tile),
                  .mutex = fmt::to_string(fmt::join(tile.slotList[region.slot].mutexIds, ", ")),
                  .line = function.lineOf(function.operations[tile.declaration].span)};
    if (row.mutex.empty() && tile.hasMutex)
        row.mutex = tile.picksMutexIds ? "auto" : "?";
    Strings notes;
    if (region.relation != Region::Relation::Own) {
        const Region& other = map.regions[region.other];
        const std::string name = slotName(function.tiles[other.tile], other.slot);
        row.kind = region.relation == Region::Relation::Overlap ? RowKind::Overlap : RowKind::Shared;
        notes.push_back(region.relation == Region::Relation::Alias  ? phrase("alias of {}", name)
                        : region.relation == Region::Relation::View ? phrase("view of {}", name)
                                                                    : phrase("overlaps {}", name));
    }
    const auto fault = [&](std::string note) {
        row.kind = RowKind::Faulty;
        notes.push_back(std::move(note));
    };
    if (map.capacity && region.end() > *map.capacity)
        fault(phrase("ends {} bytes past the capacity", region.end() - *map.capacity));
    if (region.address < 0)
        fault(phrase("starts below address 0"));
    if (region.address % alignmentOf(map.space) != 0)
        fault(phrase("not aligned to {}", alignmentOf(map.space)));
    row.note = fmt::to_string(fmt::join(notes, "; "));
    return row;
}

std::vector<MemoryRow> rowsOf(const ir::Function& function, const SpaceMap& map) {
    std::vector<MemoryRow> rows;
    auto gap = map.gaps.begin();
    for (const Region& region : map.regions) {
        for (; gap != map.gaps.end() && gap->address < region.address; ++gap)
            rows.push_back({RowKind::Gap, phrase("(gap)"), hexAddress(gap->address), std::to_string(gap->bytes)});
        rows.push_back(rowOf(function, map, region));
    }
    for (const std::size_t index : map.unplaced) {
        const ir::Tile& tile = function.tiles[index];
        const int line = function.lineOf(function.operations[tile.declaration].span);
        const bool hasAddress = tile.slotList.size() == 1 && tile.slotList.front().address;
        rows.push_back({.kind = RowKind::Unknown,
                        .name = tile.name,
                        .address = hasAddress ? hexAddress(tile.slotList.front().address.value_or(0)) : "?",
                        .bytes = tile.bytes ? std::to_string(*tile.bytes) : "?",
                        .type = describeType(tile),
                        .note = phrase("unknown, line {}", line),
                        .line = line});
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

std::string memoryMarkdown(const ir::Function& function, const ir::Target& target) {
    std::string text = phrase("Capacities: {}", target.describe()) + '\n';
    for (const SpaceMap& map : memoryOf(function, target)) {
        text += fmt::format("\n**{}**: {}\n\n{}| --- | --- | ---: | --- | --- | --- |\n", spaceName(map.space),
                            describeUse(map), markdownRow(memoryColumns()));
        for (const MemoryRow& row : rowsOf(function, map))
            text += markdownRow(row.cells());
    }
    return text;
}

} // namespace kshelf
