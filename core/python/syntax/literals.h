// The values that Python's number and string literals spell.
#pragma once

#include "core/python/syntax/ast.h"

#include <string>

namespace kshelf::python {

/// Sets the constant's type and value. False for what only Python 2 takes, such as `1L` and `017`.
bool readNumber(std::string_view literal, Constant& constant);

/// The text between a literal's quotes, with escapes decoded as its `prefix` (such as "rb") asks.
/// `\N{name}` stays as it is.
std::string decodeString(std::string_view content, std::string_view prefix);

} // namespace kshelf::python
