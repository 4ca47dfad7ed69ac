#include "core/python/layout.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/python/lexer.h"

#include <optional>
#include <utility>

namespace kshelf::python {
namespace {

struct Fault {
    std::size_t offset;
    std::string cause;
};

class LayoutCheck final {
public:
    explicit LayoutCheck(std::string_view text) : m_text(text) {}

    bool insideBrackets() const { return !m_open.empty(); }
    void endStatement() { m_atStatementStart = true; }

    std::optional<Fault> take(const Token& token) {
        if (std::exchange(m_atStatementStart, false)) {
            if (m_lacksColon)
                return Fault{m_last, phrase("a ':' is missing")};
            if (auto fault = checkIndent(token.span.begin))
                return fault;
            m_lacksColon = isOneOf(token.span.in(m_text), {"def", "class", "if", "elif", "else", "for", "while", "try",
                                                           "except", "finally", "with"});
        }
        m_lacksColon = m_lacksColon && (insideBrackets() || token.span.in(m_text) != ":");
        const std::size_t at = token.span.begin;
        m_last = at;
        if (token.kind == Token::Kind::UnclosedString)
            return Fault{at, phrase("this string is never closed")};
        if (token.kind == Token::Kind::Open)
            m_open.push_back(at);
        if (m_open.size() > limits::bracketDepth)
            return Fault{at, phrase("brackets are nested deeper than the limit of {}", limits::bracketDepth)};
        if (token.kind == Token::Kind::Close) {
            if (m_open.empty() || m_text[at] != closerOf(m_text[m_open.back()]))
                return Fault{at, phrase("this '{}' matches no opening bracket", m_text[at])};
            m_open.pop_back();
        }
        return std::nullopt;
    }

    std::optional<Fault> finish() const {
        if (insideBrackets())
            return Fault{m_open.back(), phrase("this '{}' is never closed", m_text[m_open.back()])};
        if (expectsBlock())
            return Fault{m_last, phrase("an indented block is missing")};
        return std::nullopt;
    }

private:
    static char closerOf(char opener) { return opener == '(' ? ')' : opener == '[' ? ']' : '}'; }

    bool expectsBlock() const { return m_last < m_text.size() && m_text[m_last] == ':'; }

    int indentBefore(std::size_t offset) const {
        const std::size_t lineStart = offset == 0 ? 0 : m_text.rfind('\n', offset - 1) + 1;
        int width = 0;
        for (const char byte : m_text.substr(lineStart, offset - lineStart))
            width = byte == '\t' ? (width / 8 + 1) * 8 : byte == '\f' ? 0 : width + 1;
        return width;
    }

    std::optional<Fault> checkIndent(std::size_t offset) {
        const int indent = indentBefore(offset);
        const bool deeper = indent > m_indents.back();
        if (deeper != expectsBlock())
            return Fault{offset, deeper ? phrase("unexpected indent") : phrase("an indented block is missing")};
        if (deeper)
            m_indents.push_back(indent);
        if (m_indents.size() > limits::indentDepth)
            return Fault{offset, phrase("blocks are nested deeper than the limit of {}", limits::indentDepth)};
        while (indent < m_indents.back())
            m_indents.pop_back();
        if (indent != m_indents.back())
            return Fault{offset, phrase("this indent matches no outer block")};
        return std::nullopt;
    }

    std::string_view m_text;
    std::vector<std::size_t> m_open;
    std::vector<int> m_indents{0};
    std::size_t m_last = std::string_view::npos; ///< Where the latest token starts.
    bool m_atStatementStart = true;
    bool m_lacksColon = false;
};

} // namespace

Result<std::string> flattenLayout(std::string_view text, const std::string& path) {
    std::string flat(text);
    LayoutCheck check(text);
    std::optional<Fault> fault;
    for (const Token& token : tokenize(text)) {
        const bool lineEnd = token.kind == Token::Kind::LineEnd;
        if (lineEnd && !check.insideBrackets()) {
            check.endStatement();
        } else if (lineEnd || token.kind == Token::Kind::Comment || token.kind == Token::Kind::Continuation) {
            const std::size_t size = token.span.end - token.span.begin;
            flat.replace(token.span.begin, size, size, ' ');
        } else if ((fault = check.take(token))) {
            break;
        }
    }
    if (!fault)
        fault = check.finish();
    if (fault)
        return badInput(phrase("syntax error: {}", fault->cause), path, LineIndex(text).lineAt(fault->offset));
    return flat;
}

} // namespace kshelf::python
