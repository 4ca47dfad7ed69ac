#pragma once

#include "core/kernel/anatomy/value.h"

namespace kshelf::folding {

/// A call of one of Python's builtins or of `math`, by its dotted path. Nothing for any other function.
std::optional<Value> callBuiltin(std::string_view name, const Call& call);
/// A method that leaves its object as it is, such as `get` or `bit_length`. Unknown for any other.
Value callMethod(const Value& object, std::string_view name, const Call& call);
/// `container[index]` of a list or a record. With an unknown index, it is any of the items.
Value itemOf(const Value& container, const Value& index);
/// `list[start:stop:step]`, with `None` for a part that is left out.
Value sliceOf(const Value& list, const Value& start, const Value& stop, const Value& step);

} // namespace kshelf::folding
