// What each operation of PyPTO-Pro takes and does.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::ir {

struct OperationInfo {
    std::string name;
    std::string description;
};

/// Null if no version of the API has it.
const OperationInfo* findOperation(std::string_view name);

/// Fills in the operation's `info` and `pipe`, and each argument's `parameter` and `role`.
/// The function's earlier operations are already bound.
void bindOperation(const Function& function, Operation& operation);

} // namespace kshelf::ir
