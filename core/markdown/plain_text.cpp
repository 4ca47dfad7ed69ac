#include "core/markdown/plain_text.h"

#include "core/base/regex.h"
#include "core/markdown/html_tag.h"
#include "core/markdown/syntax.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <utility>

namespace kshelf::markdown {

int PlainText::sourceLineAt(std::size_t offset) const {
    const auto next = std::ranges::upper_bound(sourceLines, offset, {}, &LineStart::offset);
    return next == sourceLines.begin() ? 1 : std::prev(next)->line;
}

std::string_view PlainText::around(int sourceLine) const {
    const auto start = std::ranges::find(sourceLines, sourceLine, &LineStart::line);
    return start == sourceLines.end() ? std::string_view() : lineAround(text, start->offset).in(text);
}

void PlainTextWriter::startBlock(cmark_node* block, int line) {
    endLine();
    m_line = line;
    m_plain.sourceLines.push_back({m_plain.text.size(), line});
    m_inFirstParagraph = m_plain.firstParagraph.end == 0 && cmark_node_get_type(block) == CMARK_NODE_PARAGRAPH;
    if (m_inFirstParagraph)
        m_plain.firstParagraph.begin = m_plain.text.size();
}

void PlainTextWriter::add(cmark_node* node) {
    // Beside Chinese punctuation, Markdown does not take these for emphasis, though their author did.
    static const Regex strayEmphasis(R"((?<=[^\x00-\x7F*])\*++|(?<!\*)\*++(?=[^\x00-\x7F]))");
    const std::string_view literal = literalOf(node);
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_TEXT:
        return literal.find('*') == std::string_view::npos ? addWords(literal)
                                                           : addWords(strayEmphasis.replaced(literal, ""));
    case CMARK_NODE_CODE:
        return addWords(literal);
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
        return nextSourceLine();
    case CMARK_NODE_HTML_INLINE:
    case CMARK_NODE_HTML_BLOCK:
        return addHtml(literal);
    case CMARK_NODE_CODE_BLOCK:
        m_line -= isFenced(node) ? 0 : 1;
        for (const std::string_view line : splitLines(literal)) {
            endLine();
            nextSourceLine();
            addWords(line);
        }
        return;
    default:
        if (cmark_node_previous(node) != nullptr && kindOf(node) == "table_cell")
            addWords(" · ");
    }
}

PlainText PlainTextWriter::finish() {
    endLine();
    return std::move(m_plain);
}

void PlainTextWriter::endLine() {
    if (std::exchange(m_inFirstParagraph, false))
        m_plain.firstParagraph.end = m_plain.text.size();
    if (!m_plain.text.empty() && m_plain.text.back() != '\n')
        m_plain.text += '\n';
}

void PlainTextWriter::nextSourceLine() {
    m_spaceIsDue = true;
    m_plain.sourceLines.push_back({m_plain.text.size(), ++m_line});
}

void PlainTextWriter::addWords(std::string_view words) {
    if (constexpr std::string_view noBreakSpace = "\u00A0"; words.find(noBreakSpace) != std::string_view::npos)
        return addWords(boost::replace_all_copy(std::string(words), noBreakSpace, " "));
    std::string& text = m_plain.text;
    const std::size_t first = std::min(words.find_first_not_of(' '), words.size());
    const std::string_view inner = words.substr(first, words.find_last_not_of(' ') + 1 - first);
    m_spaceIsDue = m_spaceIsDue || first > 0;
    if (inner.empty())
        return;
    if (m_spaceIsDue && !text.empty() && text.back() != '\n' && !joinsWideText(text, inner))
        text += ' ';
    text += inner;
    m_spaceIsDue = words.back() == ' ';
}

void PlainTextWriter::addHtml(std::string_view html) {
    const std::string text = withoutTags(html);
    const auto lines = split(text, '\n');
    for (const std::string_view& line : lines) {
        if (&line != lines.data())
            nextSourceLine();
        addWords(line);
    }
}

Span lineAround(std::string_view text, std::size_t offset) {
    return {text.substr(0, offset).rfind('\n') + 1, std::min(text.find('\n', offset), text.size())};
}

bool joinsWideText(std::string_view before, std::string_view after) {
    // The first bytes of U+3000 to U+FFFF, which are three bytes long.
    const auto startsWide = [](char byte) { return (byte & 0xFF) >= 0xE3 && (byte & 0xFF) <= 0xEF; };
    return before.size() >= 3 && startsWide(before[before.size() - 3]) && !after.empty() && startsWide(after.front());
}

} // namespace kshelf::markdown
