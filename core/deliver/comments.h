#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"

#include <map>
#include <set>

namespace kshelf {

/// The comments of a Python text, by line. The text must outlive it.
class Comments final {
public:
    explicit Comments(std::string_view text);

    const LineIndex& lines() const { return m_lines; }
    const std::map<int, Span>& all() const { return m_comments; }
    /// Whether the line holds a comment and nothing else.
    bool standsAlone(int line) const;
    /// Whether the line starts inside a string, so that its indent is part of the value.
    bool startsInString(int line) const { return m_stringLines.contains(line); }
    /// The statement with the comments that belong to it: those right above it, but not above `firstLine`;
    /// the one at its end; and those indented under it.
    Span withAttached(Span statement, int firstLine) const;

private:
    std::size_t indentOf(int line) const;

    std::string_view m_text;
    LineIndex m_lines;
    std::map<int, Span> m_comments;
    std::set<int> m_stringLines;
};

} // namespace kshelf
