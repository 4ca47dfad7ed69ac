#pragma once

#include "core/kernel/anatomy/value.h"

namespace kshelf::folding {

// Python's operators. Whatever Python would refuse, or would need more than 62 bits for, is unknown.

/// `0x40`, `1_024`, `0b11`, `1e-3`, ...
Value numberFrom(std::string_view literal);
Value applyUnary(std::string_view operation, const Value& operand);
Value applyBinary(std::string_view operation, const Value& left, const Value& right);
/// One step of a comparison, `in` and `is` included.
std::optional<bool> compare(std::string_view operation, const Value& left, const Value& right);

} // namespace kshelf::folding
