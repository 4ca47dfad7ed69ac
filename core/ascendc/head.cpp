#include "core/ascendc/head.h"

#include "core/ascendc/words.h"

namespace kshelf::ascendc {

bool Head::takeAngle(const Token& token) {
    const bool mayOpen = m_previous.kind == Token::Kind::Name && !m_inOperator && !m_inValue && !m_hasParameters;
    if (token.text == "<" && mayOpen) {
        if (m_angles++ == 0) {
            m_lastHasArguments = !m_inBases;
            m_open = m_previous.text == "template" ? &token : nullptr;
        }
        return true;
    }
    if (m_angles == 0)
        return false;
    if (token.text == ">" && --m_angles == 0 && m_open != nullptr) {
        m_item.isSpecialization = m_item.isSpecialization || m_open + 1 == &token;
        m_item.templateList = spelled({std::exchange(m_open, nullptr) + 1, &token});
    }
    return true;
}

void Head::take(const Token& token) {
    ++m_count;
    const std::string_view word = token.text;
    if (takeAngle(token)) {
        // A template's arguments declare nothing.
    } else if (token.kind == Token::Kind::Name) {
        takeName(token);
    } else if (word == "(" || word == ")") {
        takeParenthesis(token);
    } else if (!m_inOperator && (isOneOf(word, {"=", ";", ":", "{"}) ||
                                 (word == "[" && !isOneOf(after(token), {"[", "host", "aicore"})))) {
        m_isType = m_isType || (m_expectsTypeName && word != "=");
        if (m_item.name.empty())
            takeLastName();
        const bool initializesMember = m_inInitializers && !isOneOf(m_previous.text, {")", "}", "..."});
        if (word == "{")
            m_inBody = (m_hasParameters || (m_previous.text == ")" && !m_isType)) && !m_inValue && !initializesMember;
        m_inValue = m_inValue || word == "=";
        m_inInitializers = m_inInitializers || (word == ":" && m_hasParameters);
        m_inBases = word == ":" && m_isType;
        m_expectsTypeName = false;
    }
    m_previous = token;
}

void Head::takeLastName() {
    m_item.name = m_lastName.text;
    m_item.nameSpan = m_lastName.span;
    m_item.owner = m_lastOwner;
    m_item.isSpecialization = m_item.isSpecialization || (m_lastHasArguments && !m_item.name.empty());
    m_isDoubtful = m_lastName.isDoubtful;
}

void Head::takeName(const Token& token) {
    const std::string_view word = token.text;
    if (m_inValue || m_inOperator || m_inInitializers || m_inBases)
        return;
    if (!m_hasParameters || isUpperCase(m_item.name))
        m_item.qualifiers.emplace_back(word);
    m_expectsTypeName = m_expectsTypeName || (!m_hasParameters && isOneOf(word, {"class", "struct", "union", "enum"}));
    m_inOperator = word == "operator";
    // In `struct ALIGNED(32) Box`, a macro of the SDK stands for an attribute.
    m_inAttribute = after(token) == "(" && (isAttribute(word) || (m_expectsTypeName && isUpperCase(word)));
    if ((isKeyword(word) && !m_inOperator) || isAttribute(word) || word == "final" || m_inAttribute)
        return;
    // In `struct Box box`, the name is a variable's.
    if (m_previous.text == m_lastName.text && !isUpperCase(m_previous.text))
        m_expectsTypeName = false;
    m_lastOwner = m_previous.text == "::" || m_previous.text == "~" ? m_lastName.text : "";
    m_lastName = token;
    m_lastHasArguments = false;
}

void Head::takeParenthesis(const Token& token) {
    if (token.text == ")") {
        const Token* open = std::exchange(m_open, nullptr);
        if (open != nullptr && std::exchange(m_inAttribute, false))
            m_item.qualifiers.back() += spelled({open, &token + 1});
        else if (open != nullptr)
            m_item.parameterList = spelled({open + 1, &token});
        return;
    }
    if (m_inAttribute) {
        m_inAttribute = !m_hasParameters;
        m_open = m_inAttribute ? &token : nullptr;
        return;
    }
    // In `MACRO(1) void f(...)`, the first parentheses were an attribute's.
    const bool open = m_item.name.empty() || (m_hasParameters && isUpperCase(m_item.name) && !m_inInitializers);
    const bool afterName = m_inOperator || m_previous.text == ">" || m_previous.text == m_lastName.text;
    if (m_inValue || !open || m_lastName.text.empty())
        return;
    if (!afterName || isOneOf(after(token), {"*", "&"})) {
        m_lastName = m_hasParameters ? m_lastName : Token(); // a type, before a declarator in parentheses
        return;
    }
    m_hasParameters = true;
    m_inOperator = m_expectsTypeName = false;
    m_open = &token;
    takeLastName();
}

bool Head::isMacroCall() const {
    return m_count == 3 && m_hasParameters && isUpperCase(m_tokens[0].text);
}

Item Head::item() const {
    using Kind = Item::Kind;
    const std::string_view first = m_tokens[0].text;
    const std::string_view second = after(m_tokens[0]);
    Item item = m_item;
    item.hasBody = m_inBody;
    item.kind = m_hasParameters || m_inBody ? Kind::Function : m_isType ? Kind::Type : Kind::Variable;
    if (first == "static_assert")
        item.kind = Kind::Assertion;
    else if (first == item.name && (isUpperCase(first) || !m_inBody) && item.owner.empty())
        item.kind = Kind::MacroCall;
    else if (first == "using" && isOneOf(second, {"namespace", "enum"}))
        item.kind = Kind::UsingNamespace;
    if (first == "using")
        item.owner.clear();
    if (item.kind >= Kind::Function && item.kind <= Kind::Variable && !item.name.empty())
        item.binds = {item.name};
    item.isDoubtful = m_isDoubtful;
    std::erase(item.qualifiers, item.name);
    return item;
}

} // namespace kshelf::ascendc
