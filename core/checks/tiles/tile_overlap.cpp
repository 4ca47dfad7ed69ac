#include "core/base/phrase.h"
#include "core/checks/tiles/tile_subject.h"
#include "core/kernel/anatomy/memory_table.h"

#include <set>

namespace kshelf {
namespace {

void run(const TileSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    std::set<std::pair<std::size_t, std::size_t>> reported;
    for (const SpaceMap& map : subject.memory) {
        for (const Region& region : map.regions) {
            const Region& other = map.regions[region.other];
            if (region.relation != Region::Relation::Overlap ||
                !reported.insert(std::minmax(region.tile, other.tile)).second)
                continue;
            const Tile& tile = subject.anatomy.tiles[region.tile];
            outcome.report(subject.path, tile.line, tile.column,
                           phrase("`{}` of `{}` starts at {} in {}, over the last {} bytes of `{}`.",
                                  slotName(tile, region.slot), subject.kernel, hexAddress(region.address),
                                  spaceName(map.space), other.end() - region.address,
                                  slotName(subject.anatomy.tiles[other.tile], other.slot)));
        }
    }
}

} // namespace

Check<TileSubject> tileOverlap() {
    return {
        {.name = "tile-overlap",
         .severity = Severity::Note,
         .summary = phrase("Two tiles overlap in part."),
         .reason = phrase(
             "The same bytes under two names are an alias, and a tile inside another is a view: both are deliberate. A partial overlap is often a slip in an address, though it is sound if the two tiles are never in use together."),
         .remedy =
             phrase("Start the tile at or after the end of the other, unless the two are never in use together.")},
        run};
}

} // namespace kshelf
