// Which of a kernel's tiles share bytes on purpose, so that an adaptation must keep them together.
#pragma once

#include "core/checks/kernel/analysis/layout.h"
#include "core/deliver/adapt/draft.h"

namespace kshelf::adapt {

/// Two slots, by their numbers in a `Layout`. `inner` starts `offset` bytes into `outer`.
struct Share {
    std::size_t outer = 0;
    std::size_t inner = 0;
    long long offset = 0;
};

/// The slots of a kernel, before and after its tiles changed.
struct Pairing {
    Pairing(const ir::Function& original, const ir::Function& changed);

    const ir::Function& before;
    const ir::Function& after;
    checks::Layout old;
    checks::Layout now;
    std::vector<std::optional<std::size_t>> formerly; ///< Where each of `now` is in `old`.
    std::vector<std::optional<std::size_t>> latterly; ///< The reverse.

    const ir::Tile& tileOf(std::size_t slot) const { return after.tiles[now.places[slot].tile]; }
    std::string nameOf(std::size_t slot) const;
};

/// In `pairing.now`, with the offsets that the new sizes call for. Fails where the old offset does not tell the new
/// one.
Result<std::vector<Share>> deliberateShares(const Draft& draft, const Pairing& pairing);

/// Fails if slots meet that did not before, or if two that shared bytes on purpose have parted.
Result<void> checkSharing(const Draft& draft, const ir::Function& original);

} // namespace kshelf::adapt
