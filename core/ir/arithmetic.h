// Python's operators on constants.
#pragma once

#include "core/ir/value.h"

namespace kshelf::ir {

/// Integers stay below this size, so that a sum of two cannot overflow.
constexpr long long largestInteger = (1LL << 62) - 1;

/// Nothing for what Python would refuse, for a result that is no integer, and for one past `largestInteger`.
/// An operator with one operand ignores `right`.
std::optional<long long> foldIntegers(Operator op, long long left, long long right = 0);

/// The operator on numbers, texts, names, lists and `None`. Null if the operands do not decide it.
Value fold(Terms& terms, Operator op, Value left, Value right = nullptr);

/// Nothing if only a run decides it.
std::optional<bool> truthOf(Value value);

} // namespace kshelf::ir
