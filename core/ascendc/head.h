#pragma once

#include "core/ascendc/lexer.h"
#include "core/ascendc/unit.h"

namespace kshelf::ascendc {

/// Reads a declaration's outermost tokens one by one, to tell what it declares and which brace ends it.
class Head final {
public:
    /// A token that is in no bracket, or the bracket that opens or closes an outermost pair.
    void take(const Token& token, std::string_view next);
    /// A token in one bracket.
    void takeInner(const Token& token, std::string_view previous);

    /// Whether the last brace opened a function's body, which needs no semicolon after it.
    bool inBody() const { return m_inBody; }
    /// Whether all so far is `NAME(...)`, which may be a whole macro call.
    bool isMacroCall() const;

    void describe(Item& item) const;

private:
    bool takeAngle(const Token& token);
    void takeName(const Token& token, std::string_view next);
    void takeParenthesis(const Token& token);

    Item m_item;
    Token m_previous;
    Token m_lastName;
    std::string_view m_lastOwner;
    std::string_view m_first;
    std::size_t m_count = 0;
    int m_angles = 0;
    bool m_inTemplateList = false;
    bool m_inOperator = false;
    bool m_inAttribute = false;
    bool m_hasParameters = false;
    bool m_inValue = false;
    bool m_afterValue = false;
    bool m_inInitializers = false;
    bool m_inBody = false;
    bool m_expectsTypeName = false;
    bool m_isType = false;
    bool m_isPlainEnum = false;
    bool m_inBases = false;
};

} // namespace kshelf::ascendc
