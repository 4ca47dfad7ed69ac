#pragma once

#include <string_view>

namespace kshelf::ascendc {

// What C++ and Ascend C's extensions say about a word.

bool isKeyword(std::string_view word);
/// `__aicore__`, `__gm__`, `alignas`: it qualifies a declaration, and its parentheses are no parameter list.
bool isAttribute(std::string_view word);
/// An attribute that puts a function on the device.
bool marksDeviceCode(std::string_view word);
/// Spelled as macros are.
bool isUpperCase(std::string_view word);
/// Whether a function can be given this name.
bool isIdentifier(std::string_view word);

} // namespace kshelf::ascendc
