// What the IR says of one operand, whichever way the kernel runs. Each answer is empty where it is not certain.
#pragma once

#include "core/ir/operation_table.h"
#include "core/ir/queries.h"

namespace kshelf::checks {

using Shape = std::vector<long long>;

/// The tiles that the value may refer to. Empty if it may also be something else.
std::vector<const ir::Tile*> tilesOf(const ir::Function& function, ir::Value value);
/// The dtype of a tile, a tensor, a register or a mask.
std::string elementTypeOf(const ir::Function& function, ir::Value value);
/// As declared, of a whole tile.
Shape shapeOf(const ir::Function& function, ir::Value value);
std::optional<std::size_t> tensorRankOf(const ir::Function& function, ir::Value value);
std::optional<ir::Sort> sortOf(const ir::Function& function, ir::Value value);

/// The operation whose result the value is; else null.
const ir::Operation* producerOf(const ir::Function& function, ir::Value value);

/// The outermost vector or SIMT function that holds the operation.
std::optional<std::size_t> vectorCallOf(const ir::Function& function, const ir::Operation& operation);

/// Operations `begin` up to `end`, which one loop holds. Loops that hold none are left out.
struct LoopExtent {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool isInVectorCall = false;

    bool holds(std::size_t operation) const { return operation >= begin && operation < end; }
};
/// Inner loops come before the loops that hold them.
std::vector<LoopExtent> loopsOf(const ir::Function& function);

} // namespace kshelf::checks
