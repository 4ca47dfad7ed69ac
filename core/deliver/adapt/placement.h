// Works out a new address for every tile.
#pragma once

#include "core/deliver/adapt/draft.h"
#include "core/ir/target.h"

namespace kshelf::adapt {

/// The value that one `addr=`, one item of `addrs=` or one `size=` should have.
struct Goal {
    std::size_t tile = 0;
    std::optional<std::size_t> slot; ///< Nothing for the tile's size.
    long long value = 0;
};

/// The sizes, and then the addresses of each space from the lowest. Tiles keep the order that they have in `original`,
/// and share bytes where they do so on purpose there. Fails if they do not fit.
Result<std::vector<Goal>> placeTiles(const Draft& draft, const ir::Function& original, const ir::Target& target);

long long roundedUp(long long value, long long multiple);

} // namespace kshelf::adapt
