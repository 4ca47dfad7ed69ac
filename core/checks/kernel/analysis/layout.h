// Every slot of a kernel under one number, with the slots whose data shares bytes with its own.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::checks {

struct SlotPlace {
    std::size_t tile = 0;
    std::size_t slot = 0;
    bool isPlaced = false;
    long long begin = 0;
    long long end = 0; ///< Of its data, though `size=` may reserve more. Of its first byte, if its size is not known.
    std::vector<std::size_t> sharers; ///< Itself, and the slots over the same bytes.

    bool covers(const SlotPlace& other) const { return begin <= other.begin && end >= other.end; }
};

struct Layout {
    explicit Layout(const ir::Function& function);

    std::vector<SlotPlace> places;
    std::vector<std::size_t> firstPlace; ///< Of each tile, and one past the last. An unknown number of slots is one.
    std::vector<bool> isNarrowed;        ///< Of each tile: its valid window may be less than its shape.
    std::vector<ir::Space>
        openSpaces;            ///< Those where a tile's address or size is not known, so that it may share any bytes.
    bool isTooCrowded = false; ///< `sharers` is not complete.

    bool isOpen(ir::Space space) const;
};

} // namespace kshelf::checks
