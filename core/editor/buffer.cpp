#include "core/editor/buffer.h"

#include "core/base/text.h"

#include <algorithm>

namespace kshelf::editor {
namespace {

/// Moves past one character, and gives the units that it takes.
int step(std::string_view text, std::size_t& offset, Unit unit) {
    const std::size_t start = offset;
    const bool isPair = nextCharacter(text, offset) > 0xFFFF;
    if (unit == Unit::Utf8)
        return static_cast<int>(offset - start);
    return unit == Unit::Utf16 && isPair ? 2 : 1;
}

/// A count that ends inside a character stands for its start.
std::size_t bytesOf(std::string_view line, int units, Unit unit) {
    std::size_t offset = 0;
    for (std::size_t next = 0; next < line.size() && (units -= step(line, next, unit)) >= 0;)
        offset = next;
    return offset;
}

bool isInsideCharacter(std::string_view text, std::size_t offset) {
    return offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80;
}

Position positionIn(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return {static_cast<int>(std::ranges::count(before, '\n')) + 1,
            static_cast<int>(characterCount(before.substr(before.rfind('\n') + 1))) + 1};
}

} // namespace

Buffer::Buffer(std::string text, Unit unit) : m_text(std::move(text)), m_unit(unit) {
    findLines();
}

void Buffer::findLines() {
    m_lines.clear();
    std::size_t begin = 0;
    for (std::size_t at = 0; at < m_text.size(); ++at) {
        if (m_text[at] != '\n' && m_text[at] != '\r')
            continue;
        m_lines.push_back({begin, at});
        at += m_text.compare(at, 2, "\r\n") == 0 ? 1 : 0;
        begin = at + 1;
    }
    m_lines.push_back({begin, m_text.size()});
}

std::string_view Buffer::lineEnd() const {
    return m_lines.size() > 1 ? Span{m_lines[0].end, m_lines[1].begin}.in(m_text) : "\n";
}

Span Buffer::spanOf(int line) const {
    return line < std::ssize(m_lines) ? m_lines[std::max(line, 0)] : Span{m_text.size(), m_text.size()};
}

std::size_t Buffer::offsetOf(Point point) const {
    const Span line = spanOf(point.line);
    return line.begin + bytesOf(line.in(m_text), point.character, m_unit);
}

int Buffer::markOn(int line) const {
    return line == 0 && m_text.starts_with("\uFEFF") ? 1 : 0;
}

void Buffer::replace(Point begin, Point end, std::string_view text) {
    const auto [first, last] = std::minmax({offsetOf(begin), offsetOf(end)});
    m_text.replace(first, last - first, text);
    findLines();
}

Position Buffer::positionOf(Point point) const {
    const int line = std::clamp(point.line, 0, static_cast<int>(m_lines.size()) - 1);
    const auto before = static_cast<int>(characterCount(Span{m_lines[line].begin, offsetOf(point)}.in(m_text)));
    return {line + 1, std::max(before - markOn(line), 0) + 1};
}

Point Buffer::pointOf(Position position) const {
    Point point{std::clamp(position.line, 1, static_cast<int>(m_lines.size())) - 1};
    const std::string_view line = m_lines[point.line].in(m_text);
    const std::size_t end = bytesOf(line, position.column - 1 + markOn(point.line), Unit::Utf32);
    for (std::size_t offset = 0; offset < end;)
        point.character += step(line, offset, m_unit);
    return point;
}

Range Buffer::rangeOf(const Finding& finding) const {
    const int number = std::max(finding.line, 1);
    const std::string_view line = spanOf(number - 1).in(m_text);
    const auto after = [](std::string_view start) { return static_cast<int>(characterCount(start)) + 1; };
    const int column =
        finding.column > 0 ? finding.column : after(line.substr(0, line.size() - trimStart(line).size()));
    return {{number, column}, finding.end.line > 0 ? finding.end : Position{number, std::max(after(line), column)}};
}

std::size_t offsetIn(std::string_view text, Position position) {
    const Span line = LineIndex(text).span(position.line);
    return line.begin + bytesOf(line.in(text), position.column - 1, Unit::Utf32);
}

TextEdit editBetween(std::string_view before, std::string_view after) {
    auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    while (isInsideCharacter(before, start))
        --start;
    auto kept =
        static_cast<std::size_t>(std::mismatch(before.rbegin(), before.rend() - static_cast<std::ptrdiff_t>(start),
                                               after.rbegin(), after.rend() - static_cast<std::ptrdiff_t>(start))
                                     .first -
                                 before.rbegin());
    while (isInsideCharacter(before, before.size() - kept))
        --kept;
    return {{positionIn(before, start), positionIn(before, before.size() - kept)},
            std::string(Span{start, after.size() - kept}.in(after))};
}

} // namespace kshelf::editor
