// Operators on the scalar unit, which are C's: `//` and `%` truncate.
#pragma once

#include "core/ir/value.h"
#include "core/run/model/operand.h"

namespace kshelf::run {

/// An operator with one operand ignores `right`. Throws a `Halt` for what has no defined result.
Scalar operate(ir::Operator op, const Scalar& left, const Scalar& right);

} // namespace kshelf::run
