#include "core/deliver/comments.h"

#include "core/python/lexer.h"

namespace kshelf {

Comments::Comments(std::string_view text) : m_text(text), m_lines(text) {
    for (const python::Token& token : python::tokenize(text)) {
        if (token.kind == python::Token::Kind::Comment)
            m_comments[m_lines.lineAt(token.span.begin)] = token.span;
        if (token.kind != python::Token::Kind::String)
            continue;
        const LineRange range = m_lines.linesOf(token.span);
        for (int line = range.first + 1; line <= range.last; ++line)
            m_stringLines.insert(line);
    }
}

std::size_t Comments::indentOf(int line) const {
    const std::string_view text = m_lines.text(line);
    return text.size() - trimStart(text).size();
}

bool Comments::standsAlone(int line) const {
    const auto found = m_comments.find(line);
    return found != m_comments.end() && found->second.begin == m_lines.span(line).begin + indentOf(line);
}

Span Comments::withAttached(Span statement, int firstLine) const {
    const LineRange range = m_lines.linesOf(statement);
    const std::size_t indent = indentOf(range.first);
    Span whole = statement;
    if (statement.begin == m_lines.span(range.first).begin + indent) {
        int line = range.first;
        while (line > firstLine && standsAlone(line - 1) && indentOf(line - 1) <= indent)
            --line;
        whole.begin = m_lines.span(line).begin;
    }
    const std::string_view rest = trim(Span{statement.end, m_lines.span(range.last).end}.in(m_text));
    if (rest.starts_with('#'))
        whole.end = m_lines.span(range.last).end;
    if (!rest.empty() && !rest.starts_with('#'))
        return whole;
    for (int line = range.last + 1; line <= m_lines.count(); ++line) {
        if (standsAlone(line) && indentOf(line) > indent)
            whole.end = m_lines.span(line).end;
        else if (!trim(m_lines.text(line)).empty())
            break;
    }
    return whole;
}

} // namespace kshelf
