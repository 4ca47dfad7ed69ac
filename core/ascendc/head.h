// Reads a declaration's outermost tokens one by one, to tell what it is and which brace ends it.
#pragma once

#include "core/ascendc/lexer.h"
#include "core/ascendc/unit.h"

#include <span>

namespace kshelf::ascendc {

class Head final {
public:
    /// `tokens` start with the declaration, and may go on past it.
    explicit Head(std::span<const Token> tokens) : m_tokens(tokens) {}

    /// A token that is in no bracket, or the bracket that opens or closes an outermost pair.
    void take(const Token& token);

    /// Whether the last brace opened a function's body, which needs no semicolon after it.
    bool inBody() const { return m_inBody; }
    /// Whether all so far is `NAME(...)`, which may be a whole macro call.
    bool isMacroCall() const;

    Item item() const;

private:
    std::string_view after(const Token& token) const { return &token == &m_tokens.back() ? "" : (&token + 1)->text; }
    bool takeAngle(const Token& token);
    void takeName(const Token& token);
    void takeParenthesis(const Token& token);
    void takeLastName();

    std::span<const Token> m_tokens;
    Item m_item;
    Token m_previous;
    Token m_lastName;
    std::string_view m_lastOwner;
    bool m_lastHasArguments = false;
    const Token* m_open = nullptr; ///< The `(` or `<` whose content is wanted.
    std::size_t m_count = 0;
    int m_angles = 0;
    bool m_inOperator = false;
    bool m_inAttribute = false;
    bool m_hasParameters = false;
    bool m_inValue = false;
    bool m_inInitializers = false;
    bool m_inBody = false;
    bool m_expectsTypeName = false;
    bool m_isType = false;
    bool m_inBases = false;
    bool m_isDoubtful = false;
};

} // namespace kshelf::ascendc
