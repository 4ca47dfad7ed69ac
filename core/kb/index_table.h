#pragma once

#include "core/base/finding.h"
#include "core/kb/source_file.h"

namespace kshelf {

struct Column {
    std::string name; ///< As upstream heads it.
    Strings words;    ///< A heading with one of these words is this column. The first word is the best.
    bool essential = false;
    /// Whether a cell of a table with other headings seems meant for this column. May be null.
    bool (*recognises)(const markdown::Cell& cell) = nullptr;
};

struct IndexRow {
    int line = 0;
    bool wellFormed = true;            ///< False if it has more or fewer cells than its table.
    std::vector<markdown::Cell> cells; ///< In the order of the columns asked for, then the table's others.
};

/// The rows of every table in the file that has the essential columns, whatever their case, order or emphasis.
/// What cannot be read as a row is added to `findings`, never dropped in silence.
std::vector<IndexRow> readIndexRows(const SourceFile& file, const std::vector<Column>& columns, Findings& findings);

/// The rule of a finding about the shape of an index's table.
constexpr const char* tableShapeRule = "table-shape";

} // namespace kshelf
