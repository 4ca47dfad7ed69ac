#include "core/kernel/anatomy/memory_map.h"

#include "core/base/algorithms.h"

#include <algorithm>
#include <array>

namespace kshelf {
inline namespace legacy {
namespace {

using Relation = Region::Relation;

/// A partial overlap is the most worth telling, and an alias says more than a view.
void relate(std::vector<Region>& regions, std::size_t index) {
    Region& region = regions[index];
    const auto rank = [](Relation relation) { return std::array{0, 2, 1, 3}.at(static_cast<std::size_t>(relation)); };
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        const Region& other = regions[earlier];
        if (other.end() <= region.address)
            continue;
        const bool same = other.address == region.address && other.bytes == region.bytes;
        const Relation relation = same                          ? Relation::Alias
                                  : region.end() <= other.end() ? Relation::View
                                                                : Relation::Overlap;
        if (rank(relation) > rank(region.relation)) {
            region.relation = relation;
            region.other = earlier;
        }
    }
}

void arrange(SpaceMap& map) {
    std::stable_sort(map.regions.begin(), map.regions.end(), [](const Region& a, const Region& b) {
        return a.address != b.address ? a.address < b.address : a.bytes > b.bytes;
    });
    std::vector<long long> laneEnds;
    for (std::size_t index = 0; index < map.regions.size(); ++index) {
        Region& region = map.regions[index];
        relate(map.regions, index);
        if (region.address > map.end)
            map.gaps.push_back({map.end, region.address - map.end});
        map.end = std::max(map.end, region.end());
        while (region.lane < laneEnds.size() && laneEnds[region.lane] > region.address)
            ++region.lane;
        laneEnds.resize(std::max(laneEnds.size(), region.lane + 1));
        laneEnds[region.lane] = region.end();
    }
}

} // namespace

const char* relationName(Region::Relation relation) {
    constexpr std::array names{"own", "alias", "view", "overlap"};
    return names.at(static_cast<std::size_t>(relation));
}

MemoryMap memoryOf(const Anatomy& anatomy, const Platform& platform) {
    std::map<Space, SpaceMap> maps;
    for (std::size_t index = 0; index < anatomy.tiles.size(); ++index) {
        const Tile& tile = anatomy.tiles[index];
        SpaceMap& map = maps[tile.space];
        if (!tile.isPlaced())
            map.unplaced.push_back(index);
        for (std::size_t slot = 0; tile.bytes && tile.space != Space::Unknown && slot < tile.slotList.size(); ++slot) {
            if (const auto address = tile.slotList[slot].address)
                map.regions.push_back({{*address, *tile.bytes}, index, slot});
        }
    }
    MemoryMap memory;
    for (auto& [space, map] : maps) {
        map.space = space;
        map.capacity = platform.capacityOf(space);
        map.complete = anatomy.followedAll && map.unplaced.empty() && !maps.contains(Space::Unknown);
        arrange(map);
        memory.push_back(std::move(map));
    }
    return memory;
}

bool hasCompleteMemory(const Anatomy& anatomy) {
    return anatomy.followedAll && allOf(anatomy.tiles, [](const Tile& tile) { return tile.isPlaced(); });
}

} // namespace legacy
} // namespace kshelf
