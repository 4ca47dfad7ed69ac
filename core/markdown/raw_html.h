#pragma once

#include "core/markdown/html.h"

namespace kshelf::markdown {

/// HTML written in a page, rebuilt from its harmless tags. Everything else becomes text.
std::string harmlessHtml(std::string_view html, HtmlHooks& hooks);

} // namespace kshelf::markdown
