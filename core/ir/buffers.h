// Which memory an operand refers to.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::ir {

/// A tensor or pointer parameter, or a tile, by its number in the function.
struct Buffer {
    bool isTile = false;
    std::size_t index = 0;

    auto operator<=>(const Buffer&) const = default;
};

using Buffers = std::vector<Buffer>;

struct Referents {
    Buffers buffers;       ///< Sorted.
    bool isCertain = true; ///< False if it may also be something that was not followed.
};

/// All that the value may refer to, through choices, variables, lists, views and offsets. A scalar refers to nothing.
Referents referentsOf(const Function& function, Value value);

Space spaceOf(const Function& function, Buffer buffer);
const std::string& nameOf(const Function& function, Buffer buffer);
const std::string& dtypeOf(const Function& function, Buffer buffer);

} // namespace kshelf::ir
