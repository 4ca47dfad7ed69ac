#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/markdown/lost_links.h"
#include "core/markdown/plain_text.h"

#include <map>

// What the product needs to know of a Markdown page, from one parse.

namespace kshelf::markdown {

/// An inline, reference-style or HTML link, or an image.
struct Link {
    std::string target; ///< As written.
    std::string text;
    int line = 0;
    int column = 0; ///< Of the target, or of the text if the target stands elsewhere.
    bool image = false;
    Strings sections; ///< "2" for each `§2` in its text or just after it.
};

struct Heading {
    int level = 1;
    std::string text;
    std::string anchor; ///< By GitHub's rules.
    int line = 0;

    /// "14.2" for "14.2 Masks"; empty if it has no number.
    std::string number() const;
};

/// Inline code, with the lines of the paragraph or table around it.
struct CodeSpan {
    std::string text;
    LineRange paragraph;
};

struct Cell {
    std::string text; ///< Without markup and without words that are struck out.
    std::vector<Link> links;
    Strings codeSpans; ///< Those outside links.
};

struct Row {
    int line = 0;
    std::vector<Cell> cells;      ///< One per column.
    std::size_t writtenCells = 0; ///< Markdown pads or cuts a row to its table's width without a word.
};

struct Table {
    int line = 0;
    Strings headings;
    std::vector<Row> rows;
};

struct Document {
    std::vector<Heading> headings;
    std::map<std::string, std::string> anchors; ///< The ids of headings, HTML tags and footnotes, by their lower case.
    std::map<std::string, std::size_t, std::less<>> sections; ///< Which of the headings first has each number.
    std::vector<Link> links;
    std::vector<LostLink> lostLinks;
    std::vector<CodeSpan> pathSpans; ///< The inline code that holds a `/`.
    std::vector<Table> tables;
    std::vector<int> strayRows; ///< Lines written as table rows that belong to no table.
    std::vector<LineRange> codeBlocks;
    PlainText plainText;

    /// The id that a link's fragment leads to; empty if there is none.
    std::string anchorFor(std::string_view fragment) const;
    /// The heading with that number, or null.
    const Heading* section(std::string_view number) const;
};

Document parse(std::string_view text);

} // namespace kshelf::markdown
