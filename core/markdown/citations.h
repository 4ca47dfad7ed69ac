#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/markdown/syntax.h"

// `§N` citations of numbered sections.
namespace kshelf::markdown {

struct Citation {
    std::string number;
    Span span;                    ///< In the text node.
    bool followsLink = false;     ///< It cites the page of the link just before it.
    bool followsFileName = false; ///< It cites a page that is named in code but not linked.
};

Strings sectionsIn(std::string_view text);

/// Follows the inline nodes of one block that lie outside links.
class CitationTracker final {
public:
    void leaveLink() { m_afterLink = reach; }
    /// The citations in the node, if it is text.
    std::vector<Citation> advance(cmark_node* node);

private:
    static constexpr int reach = 40; // characters, as in upstream's checker

    int m_afterLink = 0;
    int m_afterFileName = 0;
};

} // namespace kshelf::markdown
