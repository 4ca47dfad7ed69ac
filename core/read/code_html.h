#pragma once

#include <string>
#include <string_view>

namespace kshelf {

/// Escaped code with `<span class="sN">` for each python::Style. Python, C++, shell and JSON are known.
/// No span crosses a line end.
std::string codeHtml(std::string_view language, std::string_view text);

} // namespace kshelf
