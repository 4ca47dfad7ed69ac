#pragma once

#include "core/markdown/document.h"

namespace kshelf::markdown {

/// What only the caller knows. No address from the page reaches the HTML except through here.
class HtmlHooks {
public:
    virtual ~HtmlHooks() = default;

    /// The whole `<a ...>` tag for a link, which may cite a numbered section.
    virtual std::string openLink(const std::string& target, const std::string& section) = 0;
    virtual std::string image(const std::string& target, const std::string& description, int width) = 0;
    /// The inside of a `<pre>`.
    virtual std::string code(std::string_view language, std::string_view text) = 0;
};

/// HTML that holds no script, style or address of the page's own: markup that is not on a short
/// list is shown as text. Blocks carry `data-line`, their line in the source.
std::string renderHtml(std::string_view text, const Document& document, HtmlHooks& hooks);

} // namespace kshelf::markdown
