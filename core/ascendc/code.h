#pragma once

#include "core/ascendc/lexer.h"
#include "core/base/text.h"

#include <optional>

namespace kshelf::ascendc {

/// Tokens `begin` up to `end`.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// `name<templateArguments><<<configuration>>>(arguments)`
struct Launch {
    std::size_t name = 0;
    std::vector<Range> templateArguments;
    std::vector<Range> configuration;
    std::vector<Range> arguments;
    std::size_t end = 0; ///< Its closing parenthesis.
};

/// A run of tokens without comments and directives, with their brackets paired. It views the text.
class Code final {
public:
    explicit Code(std::vector<Token> tokens);
    /// The tokens of a part of `text`, with their offsets in the whole.
    Code(std::string_view text, Span part);

    std::size_t size() const { return m_tokens.size(); }
    /// Empty past either end, so that looking around needs no checks.
    std::string_view operator[](std::size_t index) const { return index < size() ? m_tokens[index].text : ""; }
    const Token& token(std::size_t index) const { return m_tokens[index]; }
    bool isName(std::size_t index) const { return index < size() && m_tokens[index].kind == Token::Kind::Name; }
    bool touchesPrevious(std::size_t index) const { return (*this)[index - 1].end() == (*this)[index].begin(); }
    bool opens(std::size_t index) const { return isOneOf((*this)[index], {"(", "[", "{"}); }

    /// The bracket that pairs with this one; `size()` if there is none.
    std::size_t partner(std::size_t index) const { return index < size() ? m_partners[index] : size(); }
    /// The `>` that ends the template arguments which this `<` starts, if they are such.
    std::optional<std::size_t> closingAngle(std::size_t index) const;

    /// Split at the commas that are in no inner bracket.
    std::vector<Range> items(Range range) const;
    /// The items between this bracket and its partner.
    std::vector<Range> itemsIn(std::size_t open) const { return items({open + 1, partner(open)}); }
    /// With one space wherever the source has any.
    std::string text(Range range) const;

    std::vector<Launch> launches() const;

private:
    std::optional<Launch> launchAt(std::size_t chevrons) const;

    std::vector<Token> m_tokens;
    std::vector<std::size_t> m_partners;
};

} // namespace kshelf::ascendc
