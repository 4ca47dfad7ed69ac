// Cuts one kernel out of all that the evaluator emitted for a file.
#pragma once

#include "core/ir/evaluator/evaluator.h"

namespace kshelf::ir {

/// Completes `kernel`, whose tiles and options still refer to `emitted`. It keeps what the body uses, numbers it
/// afresh, gives equal values one term, and binds each operation to its row in the table.
/// `declarations` gives the tile that each declaring operation made.
void extract(const Function& emitted, Evaluator::Run run, const std::map<std::size_t, std::size_t>& declarations,
             Function& kernel);

} // namespace kshelf::ir
