#include "core/base/lines.h"

#include "core/base/text.h"

#include <algorithm>

namespace kshelf {

LineIndex::LineIndex(std::string_view text) : m_text(text), m_starts{0} {
    for (auto end = text.find('\n'); end != std::string_view::npos && end + 1 < text.size();
         end = text.find('\n', end + 1))
        m_starts.push_back(end + 1);
}

int LineIndex::lineAt(std::size_t offset) const {
    return static_cast<int>(std::upper_bound(m_starts.begin(), m_starts.end(), offset) - m_starts.begin());
}

int LineIndex::columnAt(std::size_t offset) const {
    return static_cast<int>(characterCount(Span{m_starts[lineAt(offset) - 1], offset}.in(m_text))) + 1;
}

LineRange LineIndex::linesOf(Span span) const {
    return {lineAt(span.begin), lineAt(span.end > span.begin ? span.end - 1 : span.begin)};
}

Range LineIndex::rangeOf(Span span) const {
    return {{lineAt(span.begin), columnAt(span.begin)}, {lineAt(span.end), columnAt(span.end)}};
}

Span LineIndex::span(int line) const {
    if (line < 1 || line > count())
        return {m_text.size(), m_text.size()};
    const std::size_t begin = m_starts[line - 1];
    return {begin, std::min(m_text.find('\n', begin), m_text.size())};
}

} // namespace kshelf
