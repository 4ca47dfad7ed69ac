#include "core/base/phrase.h"
#include "core/checks/tiles/tile_subject.h"
#include "core/kernel/anatomy/memory_table.h"

namespace kshelf {
namespace {

void run(const TileSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    for (const Tile& tile : subject.anatomy.tiles) {
        const long long alignment = alignmentOf(tile.space);
        for (std::size_t slot = 0; slot < tile.slotList.size(); ++slot) {
            const long long address = tile.slotList[slot].address.value_or(0);
            if (address % alignment == 0)
                continue;
            outcome.report(subject.path, tile.line, tile.column,
                           phrase("`{}` of `{}` is at {}, but an address in {} must be a multiple of {}.",
                                  slotName(tile, slot), subject.kernel, hexAddress(address), spaceName(tile.space),
                                  alignment));
            break;
        }
    }
}

} // namespace

Check<TileSubject> tileAlignment() {
    return {
        {.name = "tile-alignment",
         .severity = Severity::Error,
         .summary = phrase("A tile's address is off the alignment of its memory space."),
         .reason = phrase(
             "The hardware needs addresses that are multiples of 32 in UB and L1, of 512 in L0A and L0B, and of 64 in L0C. The compiler refuses any other."),
         .remedy = phrase(
             "Round the address up. If a group's slot size is no multiple of the alignment, list each slot's address.")},
        run};
}

} // namespace kshelf
