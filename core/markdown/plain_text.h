#pragma once

#include "core/base/lines.h"

#include <string>

struct cmark_node;

// The words of a page as its reader sees them, without markup.
namespace kshelf::markdown {

struct PlainText {
    struct LineStart {
        std::size_t offset = 0;
        int line = 0;
    };

    std::string text;                   ///< One line for each paragraph, heading, table row and line of code.
    std::vector<LineStart> sourceLines; ///< Where each line of the source starts in `text`.
    Span firstParagraph;

    /// The line of the source that an offset in `text` comes from.
    int sourceLineAt(std::size_t offset) const;
    /// The paragraph or row that holds this line of the source.
    std::string_view around(int sourceLine) const;
};

/// Collects the text from the nodes of a page, in their order.
class PlainTextWriter final {
public:
    /// Before the nodes of a paragraph, heading, table row, code block or HTML block.
    void startBlock(cmark_node* block, int line);
    void add(cmark_node* node);
    PlainText finish();

private:
    void endLine();
    void nextSourceLine();
    void addWords(std::string_view words);
    void addHtml(std::string_view html);

    PlainText m_plain;
    int m_line = 0;
    bool m_spaceIsDue = false;
    bool m_inFirstParagraph = false;
};

/// The line that holds the offset, without its line end.
Span lineAround(std::string_view text, std::size_t offset);

/// Whether a break between the two texts stands between Chinese characters, where it is no space.
bool joinsWideText(std::string_view before, std::string_view after);

} // namespace kshelf::markdown
