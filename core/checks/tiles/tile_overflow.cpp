#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/checks/tiles/tile_subject.h"
#include "core/kernel/anatomy/memory_table.h"

namespace kshelf {
namespace {

void run(const TileSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    for (const SpaceMap& map : subject.memory) {
        if (!map.capacity && outcome.skipped.empty() && builtInPlatforms().front().capacityOf(map.space))
            outcome.skipped = phrase("{} gives no capacity for {}.", subject.platform.path, spaceName(map.space));
        const Region* first = findIf(map.regions, [&](const Region& region) {
            return region.address < 0 || (map.capacity && region.end() > *map.capacity);
        });
        if (first == nullptr)
            continue;
        const Tile& tile = subject.anatomy.tiles[first->tile];
        const std::string slot = slotName(tile, first->slot);
        const std::string message =
            first->address < 0
                ? phrase("`{}` of `{}` starts at {}, below the start of {}.", slot, subject.kernel, first->address,
                         spaceName(map.space))
                : phrase("`{}` needs {} bytes of {}, which holds {} ({}). `{}` is the first slot past the end.",
                         subject.kernel, map.end, spaceName(map.space), map.capacity.value_or(0),
                         subject.platform.describe(), slot);
        outcome.report(subject.path, tile.line, tile.column, message).severity =
            subject.platform.isConfirmed() ? Severity::Error : Severity::Warning;
    }
}

} // namespace

Check<TileSubject> tileOverflow() {
    return {
        {.name = "tile-overflow",
         .severity = Severity::Warning,
         .summary = phrase("A tile ends above the capacity of its memory space."),
         .reason = phrase(
             "A kernel that does not fit fails on the device, even if its file is validated. What counts is the highest end address, not the sum of the sizes. This is an error with a platform file, and a warning with the built-in capacities, which are unconfirmed."),
         .remedy = phrase("Use smaller tiles or fewer slots, or close the gaps between them.")},
        run};
}

} // namespace kshelf
