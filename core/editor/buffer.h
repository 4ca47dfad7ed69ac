// A text as an editor holds it, and the editor's way of counting places in it.
#pragma once

#include "core/base/finding.h"

namespace kshelf::editor {

/// What an editor's columns count.
enum class Unit { Utf8, Utf16, Utf32 };

/// Both count from 0.
struct Point {
    int line = 0;
    int character = 0;
};

/// Lines end in LF, CR LF or CR. A place past the end of a line or of the text stands for that end.
class Buffer final {
public:
    Buffer(std::string text, Unit unit);

    const std::string& text() const { return m_text; }
    /// That of the first line; LF if there is none.
    std::string_view lineEnd() const;
    void replace(Point begin, Point end, std::string_view text);

    /// A `Position` is one in the decoded text, which has no byte-order mark.
    Position positionOf(Point point) const;
    Point pointOf(Position position) const;
    /// The finding's own range; else from its column, or the first word of its line, to the end of that line.
    Range rangeOf(const Finding& finding) const;

private:
    void findLines();
    Span spanOf(int line) const;
    std::size_t offsetOf(Point point) const;
    int markOn(int line) const;

    std::string m_text;
    Unit m_unit;
    std::vector<Span> m_lines; ///< Without their line ends. Never empty.
};

/// The byte at a position of a text with LF line ends.
std::size_t offsetIn(std::string_view text, Position position);

/// One edit that turns `before` into `after`, and leaves their common start and end alone.
TextEdit editBetween(std::string_view before, std::string_view after);

} // namespace kshelf::editor
