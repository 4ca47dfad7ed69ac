#pragma once

#include "core/python/highlight.h"

namespace kshelf {

std::vector<python::StyledSpan> highlightAscendC(std::string_view text);

/// By the extension of `path`: Python, Ascend C, or the comments and strings of a script. Other text is plain.
std::vector<python::StyledSpan> highlightFile(std::string_view path, std::string_view text);

} // namespace kshelf
