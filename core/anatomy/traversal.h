// What several queries need to go through the IR.
#pragma once

#include "core/ir/operation_table.h"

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

/// It only shows its operands to the author, as `dump_data` does, so it is no part of the dataflow.
inline bool isForDebugging(const ir::Operation& operation) {
    return operation.info != nullptr && operation.info->family == ir::OperationInfo::Family::Debug;
}

} // namespace kshelf
