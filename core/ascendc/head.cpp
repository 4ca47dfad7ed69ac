#include "core/ascendc/head.h"

#include "core/ascendc/words.h"

namespace kshelf::ascendc {

bool Head::takeAngle(const Token& token) {
    const bool mayOpen = m_previous.kind == Token::Kind::Name && !m_inOperator && !m_inValue && !m_hasParameters;
    if (token.text == "<" && mayOpen) {
        if (m_angles++ == 0 && m_previous.text == "template") {
            m_inTemplateList = true;
            m_item.templateList.begin = token.span.end;
        }
        return true;
    }
    if (m_angles == 0)
        return false;
    if (token.text == ">" && --m_angles == 0 && std::exchange(m_inTemplateList, false))
        m_item.templateList.end = token.span.begin;
    return true;
}

void Head::take(const Token& token, std::string_view next) {
    if (m_count++ == 0)
        m_first = token.text;
    const std::string_view word = token.text;
    if (takeAngle(token)) {
        // A template's arguments declare nothing.
    } else if (token.kind == Token::Kind::Name) {
        takeName(token, next);
    } else if (word == "(" || word == ")") {
        takeParenthesis(token);
    } else if (word == "=" && !m_inOperator) {
        m_inValue = m_afterValue = true;
    } else if (word == "," && !m_hasParameters) {
        m_inValue = false;
    } else if (word == ":") {
        m_inInitializers = m_hasParameters;
        m_inBases = m_isType;
    } else if (word == "{") {
        const bool initializesMember = m_inInitializers && !isOneOf(m_previous.text, {")", "}", "..."});
        m_inBody = m_hasParameters && !m_inValue && !initializesMember;
        m_expectsTypeName = m_inBases = false;
    }
    m_previous = token;
}

void Head::takeName(const Token& token, std::string_view next) {
    const std::string_view word = token.text;
    if (m_inValue || m_inOperator || m_inInitializers || m_inBases)
        return;
    if (!m_hasParameters || isUpperCase(m_item.name))
        m_item.qualifiers.emplace_back(word);
    if (isOneOf(word, {"class", "struct", "union", "enum"})) {
        m_isPlainEnum = word == "enum" && !isOneOf(next, {"class", "struct"});
        m_expectsTypeName = true;
        m_isType = m_isType || isOneOf(next, {"{", ":"});
    }
    m_inOperator = word == "operator";
    if ((isKeyword(word) && !m_inOperator) || isAttribute(word) || word == "final")
        return;
    m_lastOwner = m_previous.text == "::" || m_previous.text == "~" ? m_lastName.text : "";
    m_lastName = token;
    const bool namesType = m_expectsTypeName && isOneOf(next, {"{", ":", ";", "<", "final"});
    m_expectsTypeName = m_expectsTypeName && next == "::";
    // After a value, a comma may be a template's.
    const bool namesVariable =
        !m_hasParameters && (isOneOf(next, {"=", ";", "[", "{"}) || (next == "," && !m_afterValue));
    m_isType = m_isType || namesType;
    if (!namesType && !namesVariable)
        return;
    if (m_item.binds.empty()) {
        m_item.name = word;
        m_item.nameSpan = token.span;
        m_item.owner = m_first == "using" ? "" : m_lastOwner;
    }
    m_item.binds.emplace_back(word);
}

void Head::takeParenthesis(const Token& token) {
    if (token.text == ")") {
        if (m_hasParameters && m_item.parameterList.end == 0)
            m_item.parameterList.end = token.span.begin;
        if (std::exchange(m_inAttribute, false))
            m_item.qualifiers.back() += ')';
        return;
    }
    if (isAttribute(m_previous.text)) {
        m_inAttribute = !m_hasParameters && !m_inValue && !m_item.qualifiers.empty();
        if (m_inAttribute)
            m_item.qualifiers.back() += '(';
        return;
    }
    // In `MACRO(1) void f(...)`, the first parentheses were an attribute's.
    const bool open = !m_hasParameters || (isUpperCase(m_item.name) && !m_inInitializers);
    const bool afterName = m_inOperator || m_previous.text == ">" || m_previous.span.begin == m_lastName.span.begin;
    if (m_inValue || !open || !afterName || m_lastName.text.empty() || m_first == "typedef")
        return;
    m_hasParameters = true;
    m_inOperator = false;
    m_item.name = m_lastName.text;
    m_item.nameSpan = m_lastName.span;
    m_item.owner = m_lastOwner;
    m_item.binds = {m_item.name};
    m_item.parameterList = {token.span.end, 0};
}

void Head::takeInner(const Token& token, std::string_view previous) {
    if (m_inAttribute)
        m_item.qualifiers.back().append(previous == "," ? " " : "").append(token.text);
    const bool enumerator = m_isPlainEnum && m_previous.text == "{" && isOneOf(previous, {"{", ","});
    const bool functionPointer = m_first == "typedef" && m_item.binds.empty() && previous == "*";
    if (token.kind == Token::Kind::Name && (enumerator || functionPointer))
        m_item.binds.emplace_back(token.text);
}

bool Head::isMacroCall() const {
    return m_count == 3 && m_hasParameters && isUpperCase(m_first);
}

void Head::describe(Item& item) const {
    using Kind = Item::Kind;
    item = m_item;
    item.hasBody = m_inBody;
    item.parameterList.end = std::max(item.parameterList.begin, item.parameterList.end);
    item.templateList.end = std::max(item.templateList.begin, item.templateList.end);
    if (item.name.empty() && !item.binds.empty())
        item.name = item.binds.front();
    item.kind = m_hasParameters ? Kind::Function : m_isType ? Kind::Type : Kind::Variable;
    if (m_first == "static_assert")
        item.kind = Kind::Assertion;
    else if (m_hasParameters && m_first == item.name && isUpperCase(m_first))
        item.kind = Kind::MacroCall;
    else if (m_first == "using" && contains(item.qualifiers, "namespace"))
        item.kind = Kind::UsingNamespace;
    if (!item.owner.empty() || item.kind == Kind::MacroCall || item.kind == Kind::UsingNamespace)
        item.binds.clear();
    std::erase(item.qualifiers, item.name);
}

} // namespace kshelf::ascendc
