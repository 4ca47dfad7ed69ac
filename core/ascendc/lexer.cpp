#include "core/ascendc/lexer.h"

#include "core/base/text.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::ascendc {
namespace {

using Kind = Token::Kind;

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool isNamePart(char byte) {
    return isDigit(byte) || byte == '_' || byte == '$' || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z') || static_cast<unsigned char>(byte) >= 0x80;
}

class Lexer final {
public:
    Lexer(std::string_view text, bool directives) : m_text(text), m_directives(directives) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        bool startsLine = true;
        while (m_at < m_text.size()) {
            if (sees("\\\n") || boost::contains(" \t\n\r\f\v", m_text.substr(m_at, 1))) {
                startsLine = startsLine || peek() == '\n';
                m_at += sees("\\\n") ? 2 : 1;
                continue;
            }
            const std::size_t begin = m_at;
            const Kind kind = m_directives && startsLine && peek() == '#' ? directive() : token();
            const std::string_view text = m_text.substr(begin, m_at - begin);
            const std::size_t length = kind == Kind::Directive ? trimEnd(text).size() : text.size();
            tokens.push_back({kind, {begin, begin + length}, text.substr(0, length)});
            startsLine = startsLine && kind == Kind::Comment;
        }
        return tokens;
    }

private:
    char peek(std::size_t ahead = 0) const { return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0'; }
    bool sees(std::string_view start) const { return m_text.substr(m_at).starts_with(start); }
    bool atLineEnd() const { return m_at >= m_text.size() || peek() == '\n'; }
    void step() { m_at = std::min(m_at + (peek() == '\\' ? 2 : 1), m_text.size()); }

    void skipPast(std::string_view end) {
        const std::size_t found = m_text.find(end, m_at);
        m_at = found == std::string_view::npos ? m_text.size() : found + end.size();
    }

    Kind directive() {
        while (!atLineEnd() && !sees("//")) {
            if (sees("/*") || peek() == '"')
                token();
            else
                step();
        }
        return Kind::Directive;
    }

    Kind token() {
        if (sees("//")) {
            while (!atLineEnd())
                step();
            return Kind::Comment;
        }
        if (sees("/*")) {
            m_at += 2;
            skipPast("*/");
            return Kind::Comment;
        }
        if (peek() == '"' || peek() == '\'')
            return quoted();
        if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1))))
            return number();
        return isNamePart(peek()) ? name() : punctuation();
    }

    Kind quoted() {
        const char quote = m_text[m_at++];
        while (!atLineEnd() && peek() != quote)
            step();
        m_at += peek() == quote ? 1 : 0;
        return Kind::String;
    }

    Kind number() {
        for (++m_at;; ++m_at) {
            const bool sign = (peek() == '+' || peek() == '-') && boost::contains("eEpP", m_text.substr(m_at - 1, 1));
            if (!isNamePart(peek()) && peek() != '.' && !sign && !(peek() == '\'' && isNamePart(peek(1))))
                return Kind::Number;
        }
    }

    Kind name() {
        constexpr std::size_t longestDelimiter = 16;
        const std::size_t begin = m_at;
        while (isNamePart(peek()))
            ++m_at;
        if (peek() != '"' || !isOneOf(m_text.substr(begin, m_at - begin), {"R", "LR", "uR", "UR", "u8R"}))
            return Kind::Name;
        const std::size_t length = m_text.substr(m_at + 1, longestDelimiter + 1).find('(');
        if (length == std::string_view::npos)
            return Kind::Name;
        skipPast(')' + std::string(m_text.substr(m_at + 1, length)) + '"');
        return Kind::String;
    }

    Kind punctuation() {
        for (const std::string_view sign : {"<<<", "...", "::", "->", "<<", "<=", ">=", "==", "!=", "&&", "||",
                                            "+=", "-=", "*=", "/=", "|=", "&=", "##"}) {
            if (sees(sign)) {
                m_at += sign.size();
                return Kind::Operator;
            }
        }
        ++m_at;
        return Kind::Operator;
    }

    std::string_view m_text;
    bool m_directives;
    std::size_t m_at = 0;
};

} // namespace

std::vector<Token> tokenize(std::string_view text) {
    return Lexer(text, true).run();
}

std::vector<Token> liveTokens(std::string_view text) {
    std::vector<Token> live;
    int dead = 0;
    for (const Token& token : tokenize(text)) {
        const Branching kind = branchingOf(token);
        const bool ends = kind == Branching::EndIf || (kind == Branching::Else && dead == 1);
        if (dead > 0)
            dead += kind == Branching::If ? 1 : ends ? -1 : 0;
        if (dead > 0 || token.kind == Kind::Comment)
            continue;
        live.push_back(token);
        dead = kind == Branching::If && spelled(directiveTokens(token)) == "0" ? 1 : 0;
    }
    return live;
}

std::string spelled(std::span<const Token> tokens) {
    std::string text;
    const char* end = nullptr;
    for (const Token& token : tokens) {
        const char* gap = token.kind == Kind::Directive ? "\n" : "";
        text.append(text.empty() || token.text.data() == end ? "" : " ").append(gap).append(token.text).append(gap);
        end = token.text.data() + token.text.size();
    }
    return text;
}

Branching branchingOf(const Token& token) {
    const std::string_view name = token.kind == Kind::Directive ? directiveName(token) : "";
    if (name.starts_with("if"))
        return Branching::If;
    return name.starts_with("el") ? Branching::Else : name == "endif" ? Branching::EndIf : Branching::None;
}

std::string_view directiveName(const Token& directive) {
    const std::string_view rest = trimStart(directive.text.substr(1));
    return rest.substr(0, std::find_if_not(rest.begin(), rest.end(), isNamePart) - rest.begin());
}

std::vector<Token> directiveTokens(const Token& directive) {
    const std::string_view name = directiveName(directive);
    const auto skipped = static_cast<std::size_t>(name.data() - directive.text.data()) + name.size();
    std::vector<Token> tokens = Lexer(directive.text.substr(skipped), false).run();
    std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::Comment; });
    for (Token& token : tokens)
        token.span = {token.span.begin + directive.span.begin + skipped,
                      token.span.end + directive.span.begin + skipped};
    return tokens;
}

} // namespace kshelf::ascendc
