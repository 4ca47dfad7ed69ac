#include "core/kb/index_table.h"

#include "core/base/phrase.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

constexpr std::size_t absent = std::string::npos;

/// For each column, its position in the table. An exact heading wins over one that shares a word.
std::vector<std::size_t> positionsOf(const std::vector<Column>& columns, const markdown::Table& table) {
    std::vector<std::size_t> positions(columns.size(), absent);
    const auto claim = [&](std::size_t column, const auto& fits) {
        for (std::size_t at = 0; at < table.headings.size() && positions[column] == absent; ++at) {
            if (std::find(positions.begin(), positions.end(), at) == positions.end() &&
                fits(wordsOf(table.headings[at])))
                positions[column] = at;
        }
    };
    for (std::size_t column = 0; column < columns.size(); ++column)
        claim(column, [&](const Strings& heading) { return heading == wordsOf(columns[column].name); });
    for (std::size_t column = 0; column < columns.size(); ++column) {
        for (const std::string& word : columns[column].words)
            claim(column,
                  [&](const Strings& heading) { return contains(heading, word) || contains(heading, word + 's'); });
    }
    return positions;
}

IndexRow arranged(const markdown::Row& row, const std::vector<std::size_t>& positions) {
    IndexRow result{.line = row.line, .wellFormed = row.writtenCells == row.cells.size()};
    for (const std::size_t position : positions)
        result.cells.push_back(position < row.cells.size() ? row.cells[position] : markdown::Cell());
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
        if (std::find(positions.begin(), positions.end(), at) == positions.end())
            result.cells.push_back(row.cells[at]);
    }
    return result;
}

/// Their names, and whether the table can be read without them.
std::pair<Strings, bool> missingColumns(const std::vector<Column>& columns, const std::vector<std::size_t>& positions) {
    Strings missing;
    bool usable = true;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (positions[column] == absent) {
            missing.push_back(columns[column].name);
            usable = usable && !columns[column].essential;
        }
    }
    return {missing, usable};
}

bool seemsToHoldRows(const markdown::Table& table, const std::vector<Column>& columns) {
    return std::ranges::any_of(columns, [&](const Column& column) {
        return column.recognises != nullptr && std::ranges::any_of(table.rows, [&](const markdown::Row& row) {
                   return std::ranges::any_of(row.cells, column.recognises);
               });
    });
}

} // namespace

std::vector<IndexRow> readIndexRows(const SourceFile& file, const std::vector<Column>& columns, Findings& findings) {
    const auto report = [&](int line, std::string message) {
        findings.push_back({.rule = tableShapeRule, .path = file.path(), .line = line, .message = std::move(message)});
    };
    std::vector<IndexRow> rows;
    bool found = false;
    for (const markdown::Table& table : file.page().tables) {
        const auto positions = positionsOf(columns, table);
        const auto [missing, usable] = missingColumns(columns, positions);
        if (!usable && missing.size() * 2 > columns.size() && !seemsToHoldRows(table, columns))
            continue; // a table about something else
        found = true;
        if (!missing.empty())
            report(table.line, usable ? phrase("this table has no column \"{}\"", boost::join(missing, "\", \""))
                                      : phrase("this table has no column \"{}\", so its rows are not read",
                                               boost::join(missing, "\", \"")));
        for (const markdown::Row& row : table.rows) {
            if (!usable || std::ranges::all_of(row.cells, [](const markdown::Cell& cell) {
                    return cell.text.empty() && cell.links.empty();
                }))
                continue;
            rows.push_back(arranged(row, positions));
            if (!rows.back().wellFormed)
                report(row.line,
                       phrase("this row has {} cells and its table has {}; a `|` inside a cell is written `\\|`",
                              row.writtenCells, row.cells.size()));
        }
    }
    for (const int line : file.page().strayRows)
        report(line, phrase("this row is not read: a blank line or a broken heading cuts it off from its table"));
    if (!found && file.problem() == nullptr) {
        Strings names;
        for (const Column& column : columns)
            names.push_back(column.name);
        report(0, phrase("has no table with the columns \"{}\"", boost::join(names, "\", \"")));
    }
    return rows;
}

} // namespace kshelf
