#pragma once

#include "core/base/lines.h"

#include <string>

struct cmark_node;

// Links that an author meant, and that Markdown shows as text or drops.
namespace kshelf::markdown {

struct LostLink {
    enum class Cause {
        SpaceInTarget,
        FullWidthBrackets,
        Malformed, ///< A bracket is missing or misplaced, or a space follows the text.
        UndefinedReference,
        BrokenDefinition,
        InHtmlBlock,
        InIndentedCode,
        InUnclosedFence,
        InDroppedCell,
    };

    Cause cause = Cause::Malformed;
    std::string target; ///< Or the label of a reference.
    Position position;
};

/// Those of a paragraph, heading, table row, code block or HTML block, which stands at `source` in the page.
std::vector<LostLink> lostLinksIn(cmark_node* block, Span source, std::string_view page, const LineIndex& lines);

} // namespace kshelf::markdown
