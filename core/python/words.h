#pragma once

#include <string_view>

// What Python's own vocabulary says about a word.
namespace kshelf::python {

bool isKeyword(std::string_view word);
/// A name that is bound in every module without an import.
bool isBuiltin(std::string_view word);
/// One of the commonly imported packages of the standard library.
bool isStandardModule(std::string_view word);
/// Whether a function can be given this name.
bool isIdentifier(std::string_view word);

} // namespace kshelf::python
