#pragma once

#include "core/base/text.h"

namespace kshelf::markdown {

/// An inline, reference-style or HTML link, or an image.
struct Link {
    std::string target; ///< As written.
    std::string text;
    int line = 0;
    int column = 0; ///< Of the target, or of the text if the target stands elsewhere. Counts bytes, from 1.
    bool image = false;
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
    std::vector<Link> links;
    std::vector<Table> tables;
    std::vector<int> strayRows; ///< Lines written as table rows that belong to no table.
};

Document parse(std::string_view text);

} // namespace kshelf::markdown
