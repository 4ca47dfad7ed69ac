#pragma once

#include "core/base/lines.h"

#include <map>
#include <string>

// The HTML that people write inside Markdown.
namespace kshelf::markdown {

struct HtmlTag {
    std::string name; ///< Lower case; "!--" for a comment.
    bool closing = false;
    std::map<std::string, std::string> attributes;
    Span span;

    std::string attribute(const std::string& key) const;
    /// Its `id`, or the `name` of an `<a>`.
    std::string anchor() const;
};

/// The tags and comments that are markup. The `<half>` of `Tensor<half>` is none: it is text.
std::vector<HtmlTag> tagsIn(std::string_view html);

std::string withoutTags(std::string_view html);

} // namespace kshelf::markdown
