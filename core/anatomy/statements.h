// A walk over the statements of the IR.
#pragma once

#include "core/ir/ir.h"

namespace kshelf {

/// In program order, each statement before those inside it.
template <typename Visit>
void forEachStatement(const ir::Block& block, const Visit& visit) {
    for (const ir::Statement& statement : block) {
        visit(statement);
        forEachStatement(statement.body, visit);
        forEachStatement(statement.orElse, visit);
    }
}

} // namespace kshelf
