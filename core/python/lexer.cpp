#include "core/python/lexer.h"

#include "core/base/text.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf::python {
namespace {

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool isNameByte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' || isDigit(byte) ||
           static_cast<unsigned char>(byte) >= 0x80;
}

bool isQuote(char byte) {
    return byte == '"' || byte == '\'';
}

class Lexer final {
public:
    explicit Lexer(std::string_view text) : m_text(text) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        while (m_at < m_text.size()) {
            if (peek() == ' ' || peek() == '\t' || peek() == '\f') {
                ++m_at;
                continue;
            }
            const std::size_t begin = m_at;
            const Token::Kind kind = next();
            m_at = std::min(m_at, m_text.size());
            tokens.push_back({kind, {begin, m_at}});
        }
        return tokens;
    }

private:
    char peek(std::size_t ahead = 0) const { return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0'; }

    Token::Kind next() {
        const char byte = peek();
        if (isQuote(byte))
            return string(false);
        if (isDigit(byte) || (byte == '.' && isDigit(peek(1))))
            return number();
        if (isNameByte(byte))
            return nameOrPrefixedString();
        if (byte == '#') {
            m_at = m_text.find('\n', m_at);
            return Token::Kind::Comment;
        }
        ++m_at;
        if (byte == '\\' && peek() == '\n') {
            ++m_at;
            return Token::Kind::Continuation;
        }
        if (byte == '(' || byte == '[' || byte == '{')
            return Token::Kind::Open;
        if (byte == ')' || byte == ']' || byte == '}')
            return Token::Kind::Close;
        return byte == '\n' ? Token::Kind::LineEnd : Token::Kind::Operator;
    }

    Token::Kind number() {
        const bool hexadecimal = peek(1) == 'x' || peek(1) == 'X';
        while (isNameByte(peek()) || peek() == '.') {
            const bool exponent = !hexadecimal && (peek() == 'e' || peek() == 'E');
            m_at += exponent && (peek(1) == '-' || peek(1) == '+') ? 2 : 1;
        }
        return Token::Kind::Number;
    }

    Token::Kind nameOrPrefixedString() {
        const std::size_t begin = m_at;
        while (isNameByte(peek()))
            ++m_at;
        if (!isQuote(peek()))
            return Token::Kind::Name;
        const std::string prefix = lower(m_text.substr(begin, m_at - begin));
        if (!isOneOf(prefix, {"r", "b", "u", "f", "br", "rb", "fr", "rf"}))
            return Token::Kind::Name;
        return string(boost::contains(prefix, "f"));
    }

    Token::Kind string(bool formatted) {
        const std::string quote(peek(1) == peek() && peek(2) == peek() ? 3 : 1, peek());
        m_at += quote.size();
        while (m_at < m_text.size() && (quote.size() == 3 || peek() != '\n')) {
            if (m_text.substr(m_at).starts_with(quote)) {
                m_at += quote.size();
                return Token::Kind::String;
            }
            const bool escaped = peek() == '\\' ? !(formatted && peek(1) == '{') : peek() == '{' && peek(1) == '{';
            if (escaped)
                m_at += 2;
            else if (formatted && peek() == '{')
                skipReplacementField();
            else
                ++m_at;
        }
        return Token::Kind::UnclosedString;
    }

    /// Since Python 3.12 the expression in `f"{...}"` may use the outer quotes again.
    void skipReplacementField() {
        ++m_at;
        for (int depth = 0; m_at < m_text.size() && peek() != '\n';) {
            const char byte = peek();
            if (depth == 0 && (byte == '}' || byte == ':'))
                return;
            if (isQuote(byte)) {
                string(false);
                continue;
            }
            if (byte == '(' || byte == '[' || byte == '{')
                ++depth;
            else if (byte == ')' || byte == ']' || byte == '}')
                --depth;
            ++m_at;
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
};

} // namespace

std::vector<Token> tokenize(std::string_view text) {
    return Lexer(text).run();
}

} // namespace kshelf::python
