#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkTileAlignment(const KernelSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    for (const Tile& tile : subject.function.tiles) {
        const long long alignment = alignmentOf(tile.space);
        const auto slot = std::ranges::find_if(
            tile.slotList, [&](const Slot& each) { return each.address.value_or(0) % alignment != 0; });
        if (slot != tile.slotList.end())
            subject.report(outcome, tile,
                           phrase("`{}` of `{}` is at {}, but an address in {} must be a multiple of {}.",
                                  slotName(tile, slot - tile.slotList.begin()), subject.function.name,
                                  hexAddress(slot->address.value_or(0)), spaceName(tile.space), alignment));
    }
}

} // namespace

KernelCheck tileAlignment() {
    return {
        {.name = "tile-alignment",
         .severity = Severity::Error,
         .summary = phrase("A tile's address is off the alignment of its memory space."),
         .reason = phrase(
             "The hardware needs addresses that are multiples of 32 in UB and L1, of 512 in L0A and L0B, and of 64 in L0C. The compiler refuses any other."),
         .remedy = phrase(
             "Round the address up. If a group's slot size is no multiple of the alignment, list each slot's address.")},
        checkTileAlignment};
}

} // namespace kshelf::checks
