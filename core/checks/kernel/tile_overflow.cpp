#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

/// A tile of unknown size is not in the map, but its address alone may be too high.
void examineUnplaced(const KernelSubject& subject, const SpaceMap& map, Outcome& outcome) {
    for (const std::size_t index : map.unplaced) {
        const Tile& tile = subject.function.tiles[index];
        if (map.capacity &&
            std::ranges::any_of(tile.slotList, [&](const Slot& slot) { return slot.address >= map.capacity; }))
            subject
                .report(outcome, tile,
                        phrase("`{}` of `{}` starts past the end of {}, which holds {} ({}).", tile.name,
                               subject.function.name, spaceName(map.space), *map.capacity, subject.target.describe()))
                .severity = subject.target.isConfirmed() ? Severity::Error : Severity::Warning;
    }
}

void checkTileOverflow(const KernelSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    for (const SpaceMap& map : subject.memory) {
        if (!map.capacity && !map.regions.empty() && outcome.skipped.empty())
            outcome.skipped =
                phrase("{} gives no capacity for {}.",
                       subject.target.isConfirmed() ? subject.target.path : subject.target.name, spaceName(map.space));
        const auto first = std::ranges::find_if(map.regions, [&](const Region& region) {
            return region.address < 0 || (map.capacity && region.end() > *map.capacity);
        });
        if (first == map.regions.end()) {
            examineUnplaced(subject, map, outcome);
            continue;
        }
        const Tile& tile = subject.function.tiles[first->tile];
        const std::string slot = slotName(tile, first->slot);
        Finding& finding = subject.report(
            outcome, tile,
            first->address < 0
                ? phrase("`{}` of `{}` starts at {}, below the start of {}.", slot, subject.function.name,
                         first->address, spaceName(map.space))
                : phrase("`{}` needs {} bytes of {}, which holds {} ({}). `{}` is the first slot past the end.",
                         subject.function.name, map.end, spaceName(map.space), map.capacity.value_or(0),
                         subject.target.describe(), slot));
        finding.severity = subject.target.isConfirmed() ? Severity::Error : Severity::Warning;
        for (const auto& [version, capacities] : subject.target.capacitiesByVersion) {
            const auto capacity = capacities.find(map.space);
            if (first->address >= 0 && capacity != capacities.end() && capacity->second >= map.end)
                finding.message +=
                    ' ' + phrase("It fits the {} bytes that {} gives.", capacity->second, versionTitle(version));
        }
    }
}

} // namespace

KernelCheck tileOverflow() {
    return {
        {.name = "tile-overflow",
         .severity = Severity::Warning,
         .summary = phrase("A tile ends above the capacity of its memory space."),
         .reason = phrase(
             "A kernel that does not fit fails on the device, even if its file is validated. What counts is the highest end address, not the sum of the sizes. This is an error with a platform file, and a warning with the built-in capacities, which are unconfirmed."),
         .remedy = phrase("Use smaller tiles or fewer slots, or close the gaps between them.")},
        checkTileOverflow};
}

} // namespace kshelf::checks
