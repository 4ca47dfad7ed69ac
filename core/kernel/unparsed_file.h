#pragma once

#include <string>
#include <string_view>

// What can still be told of a source file that has a syntax error.
namespace kshelf {

/// Whether it imports a dialect or defines a wrapper; for C++, whether it has Ascend C's qualifiers.
bool showsKernelCode(std::string_view text, const std::string& path);

} // namespace kshelf
