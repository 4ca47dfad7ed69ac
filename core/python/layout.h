#pragma once

#include "core/base/result.h"

#include <string_view>

namespace kshelf::python {

/// Checks strings, brackets and indentation, whose faults tree-sitter lets through, and gives the text
/// with comments and the line ends inside a statement turned into spaces, so every offset stays.
/// tree-sitter is quadratic on a run of comments, and misreads a short indent inside brackets.
Result<std::string> flattenLayout(std::string_view text, const std::string& path);

} // namespace kshelf::python
