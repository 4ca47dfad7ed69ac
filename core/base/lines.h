#pragma once

#include <string_view>
#include <vector>

namespace kshelf {

/// A range of bytes in a text.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
    bool holds(std::size_t offset) const { return offset >= begin && offset < end; }
    bool operator==(const Span&) const = default;
};

/// Lines and columns start at 1, and columns count characters.
struct Position {
    int line = 0;
    int column = 0;

    bool operator==(const Position&) const = default;
};

/// From `begin` up to, but not including, `end`.
struct Range {
    Position begin;
    Position end;

    bool operator==(const Range&) const = default;
};

/// Lines `first` to `last`, both included. Lines start at 1.
struct LineRange {
    int first = 0;
    int last = 0;

    bool holds(int line) const { return line >= first && line <= last; }
};

/// Converts between byte offsets and lines of a text with LF line ends, which must outlive it.
class LineIndex final {
public:
    explicit LineIndex(std::string_view text);

    int count() const { return static_cast<int>(m_starts.size()); }
    int lineAt(std::size_t offset) const;
    /// In characters, from 1.
    int columnAt(std::size_t offset) const;
    LineRange linesOf(Span span) const;
    Range rangeOf(Span span) const;
    /// Without the line end.
    Span span(int line) const;
    std::string_view text(int line) const { return span(line).in(m_text); }

private:
    std::string_view m_text;
    std::vector<std::size_t> m_starts;
};

} // namespace kshelf
