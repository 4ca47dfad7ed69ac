#include "core/python/syntax/layout.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/python/lexer.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::python {
namespace {

using TokenKind = Token::Kind;

bool isCode(const Token& token) {
    return token.kind != TokenKind::Comment && token.kind != TokenKind::Continuation &&
           token.kind != TokenKind::LineEnd;
}

int indentBefore(std::string_view text, std::size_t offset) {
    const std::size_t lineStart = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
    int width = 0;
    for (const char byte : text.substr(lineStart, offset - lineStart))
        width = byte == '\t' ? (width / 8 + 1) * 8 : byte == '\f' ? 0 : width + 1;
    return width;
}

/// Whether the quotes that end this string were meant to open another: text follows them, or a header is above.
bool endsAtOpeningQuotes(std::string_view text, const Token& string) {
    const std::string_view after = text.substr(string.span.end, 1);
    const std::string_view inside = Span{string.span.begin, string.span.end - 3}.in(text);
    return (!after.empty() && std::isalnum(static_cast<unsigned char>(after[0])) != 0) ||
           (trimEnd(inside).ends_with(':') && (boost::contains(inside, "def ") || boost::contains(inside, "class ")));
}

/// A triple quote without its partner pairs up with the next docstring, and turns the rest of the file inside out.
/// It is cut off at the end of its line instead.
std::vector<Token> tokensOf(std::string_view text) {
    std::vector<Token> tokens = tokenize(text);
    const auto isLong = [&](const Token& token) {
        return (token.kind == TokenKind::String || token.kind == TokenKind::UnclosedString) &&
               boost::contains(token.span.in(text), "\n");
    };
    if (tokens.empty() || tokens.back().kind != TokenKind::UnclosedString || !isLong(tokens.back()))
        return tokens;
    const auto culprit = std::ranges::find_if(tokens, [&](const Token& token) {
        return isLong(token) && (&token == &tokens.back() || endsAtOpeningQuotes(text, token));
    });
    const std::size_t cut = text.find('\n', culprit->span.begin);
    *culprit = {TokenKind::UnclosedString, {culprit->span.begin, cut}};
    tokens.erase(culprit + 1, tokens.end());
    for (const Token& token : tokenize(text.substr(cut)))
        tokens.push_back({token.kind, {token.span.begin + cut, token.span.end + cut}});
    return tokens;
}

struct LogicalLine {
    Span span;
    int indent = 0;
    std::string_view firstWord;
    bool opensBlock = false;
    std::optional<Fault> fault;
};

class LineReader final {
public:
    LineReader(std::string_view text, std::string& flat) : m_text(text), m_flat(flat), m_tokens(tokensOf(text)) {}

    std::optional<LogicalLine> next() {
        for (; m_at < m_tokens.size() && !isCode(m_tokens[m_at]); ++m_at) {
            if (m_tokens[m_at].kind != TokenKind::LineEnd)
                blank(m_tokens[m_at]);
        }
        if (m_at == m_tokens.size())
            return std::nullopt;
        const Span first = m_tokens[m_at].span;
        LogicalLine line{first, indentBefore(m_text, first.begin), first.in(m_text)};
        std::size_t end = scan(line);
        if (line.fault && !m_open.empty())
            end = endByIndent(line.indent);
        for (; m_at < end; ++m_at) {
            if (isCode(m_tokens[m_at]))
                line.span.end = m_tokens[m_at].span.end;
            else
                blank(m_tokens[m_at]);
            if (isMisreadAsKeyword(m_at))
                disguise(m_tokens[m_at].span);
        }
        line.opensBlock = m_text[line.span.end - 1] == ':';
        if (line.firstWord == "match" && !line.opensBlock)
            disguise(first);
        return line;
    }

private:
    static char closerOf(char opener) { return opener == '(' ? ')' : opener == '[' ? ']' : '}'; }

    void blank(const Token& token) { std::fill(&m_flat[token.span.begin], &m_flat[token.span.end], ' '); }

    void disguise(Span word) { m_flat[word.begin] = '_'; }

    /// The grammar also takes Python 2's statements, and reads `type(x).a = 1` as a type alias.
    bool isMisreadAsKeyword(std::size_t at) const {
        const std::string_view word = m_tokens[at].span.in(m_text);
        return word == "print" || word == "exec" ||
               (word == "type" && at + 1 < m_tokens.size() && m_tokens[at + 1].kind != TokenKind::Name);
    }

    /// Returns the token at which the line ends, or at which a fault leaves brackets open.
    std::size_t scan(LogicalLine& line) {
        m_open.clear();
        bool lacksColon = isOneOf(
            line.firstWord, {"def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"});
        std::size_t at = m_at;
        for (; at < m_tokens.size() && (m_tokens[at].kind != TokenKind::LineEnd || !m_open.empty()); ++at) {
            lacksColon = lacksColon && (!m_open.empty() || m_text[m_tokens[at].span.begin] != ':');
            if (auto fault = take(m_tokens[at]); fault && !line.fault)
                line.fault = std::move(fault);
            if (line.fault && !m_open.empty())
                return at;
        }
        if (!m_open.empty())
            line.fault = neverClosed();
        else if (lacksColon && !line.fault)
            line.fault = Fault{m_tokens[at - 1].span, phrase("a ':' is missing")};
        return at;
    }

    std::optional<Fault> take(const Token& token) {
        const char first = m_text[token.span.begin];
        if (token.kind == TokenKind::UnclosedString)
            return Fault{token.span, phrase("this string is never closed")};
        if (token.kind == TokenKind::Open) {
            m_open.push_back(token.span);
            if (m_open.size() > limits::bracketDepth)
                return Fault{m_open.front(),
                             phrase("brackets are nested deeper than the limit of {}", limits::bracketDepth)};
        } else if (token.kind == TokenKind::Close) {
            if (m_open.empty() || first != closerOf(m_text[m_open.back().begin]))
                return Fault{token.span, phrase("this '{}' matches no opening bracket", first)};
            m_open.pop_back();
        } else if (token.kind == TokenKind::Name && !m_open.empty() &&
                   isOneOf(token.span.in(m_text), {"def", "class", "return", "import", "with", "while"})) {
            return neverClosed();
        }
        return std::nullopt;
    }

    Fault neverClosed() const {
        return {m_open.back(), phrase("this '{}' is never closed", m_text[m_open.back().begin])};
    }

    /// Where the brackets say nothing, the next statement is on the next line that is indented no deeper.
    std::size_t endByIndent(int indent) const {
        for (std::size_t at = m_at; at + 1 < m_tokens.size(); ++at) {
            const Token& next = m_tokens[at + 1];
            if (m_tokens[at].kind == TokenKind::LineEnd && isCode(next) && next.kind != TokenKind::Close &&
                indentBefore(m_text, next.span.begin) <= indent)
                return at;
        }
        return m_tokens.size();
    }

    std::string_view m_text;
    std::string& m_flat;
    std::vector<Token> m_tokens;
    std::size_t m_at = 0;
    std::vector<Span> m_open;
};

/// Groups logical lines into statements and blocks.
class Grouper final {
public:
    explicit Grouper(Layout& layout) : m_layout(layout) {}

    void add(LogicalLine line) {
        const bool runsOn = m_misindented && line.indent == m_previous.indent;
        std::optional<Fault> indentFault = enterBlockOf(line);
        m_misindented = indentFault.has_value();
        Block& block = m_blocks.back();
        const bool isCase = block.holdsCases && line.firstWord == "case";
        if (block.holdsCases) {
            block.last = m_layout.lines[block.header].statement;
        } else if (!(runsOn && m_misindented) && !continues(block.lastWord, line.firstWord)) {
            block.last = m_layout.statements.size();
            m_layout.statements.push_back({line.span, block.header});
        }
        block.lastWord = line.firstWord;
        m_layout.lines.push_back({line.span, block.last, isCase});
        for (const Block& open : m_blocks)
            m_layout.statements[open.last].span.end = line.span.end;
        fail(indentFault ? std::move(indentFault) : line.fault);
        m_previous = std::move(line);
    }

    void finish() {
        if (m_previous.opensBlock)
            fail(Fault{m_previous.span, phrase("an indented block is missing")});
    }

private:
    struct Block {
        int indent = 0;
        std::size_t header = Layout::none;
        bool holdsCases = false;
        std::size_t last = 0;      ///< Its latest statement.
        std::string_view lastWord; ///< With which its latest line starts.
    };

    static bool continues(std::string_view previous, std::string_view word) {
        if (previous == "@")
            return isOneOf(word, {"@", "def", "class", "async"});
        return isOneOf(word, {"elif", "else", "except", "finally"}) &&
               isOneOf(previous, {"if", "elif", "else", "for", "while", "try", "except", "async"});
    }

    /// Of the latest line's statement, which keeps its first fault.
    void fail(std::optional<Fault> fault) {
        std::optional<Fault>& known = m_layout.statements[m_layout.lines.back().statement].fault;
        if (!known)
            known = std::move(fault);
    }

    std::optional<Fault> enterBlockOf(const LogicalLine& line) {
        if (line.indent > m_previous.indent && (m_previous.opensBlock || m_previous.fault)) {
            if (m_blocks.size() == limits::indentDepth)
                return Fault{line.span, phrase("blocks are nested deeper than the limit of {}", limits::indentDepth)};
            m_blocks.push_back({line.indent, m_layout.lines.size() - 1, m_previous.firstWord == "match"});
            return std::nullopt;
        }
        if (m_previous.opensBlock)
            fail(Fault{line.span, phrase("an indented block is missing")});
        if (line.indent > m_blocks.back().indent)
            return Fault{line.span, phrase("unexpected indent")};
        // A line between two levels stays in the deeper block, so that the rest of that block is not lost.
        while (m_blocks.back().indent > line.indent && m_blocks[m_blocks.size() - 2].indent >= line.indent)
            m_blocks.pop_back();
        if (line.indent != m_blocks.back().indent)
            return Fault{line.span, phrase("this indent matches no outer block")};
        return std::nullopt;
    }

    Layout& m_layout;
    std::vector<Block> m_blocks{Block()};
    LogicalLine m_previous;
    bool m_misindented = false;
};

} // namespace

Layout layoutOf(std::string_view text) {
    Layout layout{.flat = std::string(text)};
    LineReader reader(text, layout.flat);
    Grouper grouper(layout);
    while (auto line = reader.next())
        grouper.add(std::move(*line));
    grouper.finish();
    return layout;
}

} // namespace kshelf::python
