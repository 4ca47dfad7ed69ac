#include "core/editor/cursor.h"

#include "core/ir/names.h"

#include <algorithm>

namespace kshelf::editor {
namespace {

using Kind = python::Token::Kind;

/// The scope of the innermost function around the offset.
const python::Scope& scopeAt(const python::SemanticModel& model, std::size_t offset) {
    const python::Scope* scope = &model.moduleScope();
    for (const python::Stmt* statement : model.module().body) {
        python::walk(*statement, [&](const python::Node& node) {
            if (node.is<python::FunctionDef>() && node.span.begin <= offset && offset <= node.span.end)
                scope = &model.scopeOf(node);
        });
    }
    return *scope;
}

} // namespace

Cursor::Cursor(const python::SemanticModel& model, std::size_t offset) : m_model(model), m_word{offset, offset} {
    for (const python::Token& token : python::tokenize(model.module().text)) {
        const bool isOpenEnded = token.kind == Kind::Comment || token.kind == Kind::UnclosedString;
        if (token.span.begin < offset && (isOpenEnded || token.kind == Kind::String))
            m_isInProse = offset < token.span.end + (isOpenEnded ? 1 : 0);
        if (token.kind == Kind::Name && token.span.begin <= offset && offset <= token.span.end)
            m_word = token.span;
        if (token.kind != Kind::Comment && token.kind != Kind::LineEnd && token.kind != Kind::Continuation)
            m_tokens.push_back(token);
    }
    m_at = std::ranges::count_if(m_tokens, [&](const python::Token& token) { return token.span.begin < m_word.begin; });
}

std::string_view Cursor::textOf(std::size_t token) const {
    return token < m_tokens.size() ? m_tokens[token].span.in(m_model.module().text) : "";
}

int Cursor::nestingOf(std::size_t token) const {
    return static_cast<int>(m_tokens[token].kind == Kind::Open) - static_cast<int>(m_tokens[token].kind == Kind::Close);
}

std::string Cursor::meaningOf(std::string_view name) const {
    for (const python::Scope* scope = &scopeAt(m_model, m_word.begin); scope != nullptr; scope = scope->parent) {
        if (const python::Symbol* symbol = scope->find(name); symbol != nullptr && !symbol->bindings.empty())
            return symbol->meanings.size() == 1 ? symbol->meanings.front() : std::string();
    }
    // The compiler binds `vf` itself.
    if (name == "vf")
        return ir::dslName("vf");
    return m_model.starImports().size() == 1 ? m_model.starImports().front() + '.' + std::string(name) : std::string();
}

std::string Cursor::pathBefore(std::size_t token) const {
    std::string tail;
    for (; token > 0 && m_tokens[token - 1].kind == Kind::Name; token -= 2) {
        // A dot at the end of the line above belongs to another half-typed statement.
        const bool isAttribute =
            textOf(token - 2) == "." && m_tokens[token - 2].span.end == m_tokens[token - 1].span.begin;
        if (!isAttribute) {
            const std::string head = meaningOf(textOf(token - 1));
            return head.empty() ? head : head + tail;
        }
        tail.insert(0, '.' + std::string(textOf(token - 1)));
    }
    return {};
}

std::optional<std::string> Cursor::dslPrefix() const {
    if (m_isInProse || textOf(m_at - 1) != "." || m_tokens[m_at - 1].span.end != m_word.begin)
        return std::nullopt;
    // The module itself has no word, so a stand-in attribute is looked up.
    const std::string word = ir::dslWord(pathBefore(m_at - 1) + "._");
    return word.empty() ? std::nullopt : std::optional(word.substr(0, word.size() - 1));
}

std::string Cursor::dslWord() const {
    return m_word.begin == m_word.end ? std::string() : ir::dslWord(pathBefore(m_at + 1));
}

std::optional<Cursor::OpenCall> Cursor::openCall() const {
    if (m_isInProse || !isOneOf(textOf(m_at - 1), {"(", ","}))
        return std::nullopt;
    std::size_t open = m_at;
    for (int depth = 0; depth < 1; depth += nestingOf(open)) {
        if (open-- == 0)
            return std::nullopt;
    }
    if (textOf(open) != "(")
        return std::nullopt;
    OpenCall call{ir::dslWord(pathBefore(open))};
    Strings laterKeywords;
    int depth = 1;
    for (std::size_t at = open + 1; at < m_tokens.size() && depth > 0; depth += nestingOf(at++)) {
        if (depth > 1 || at == m_at || !isOneOf(textOf(at - 1), {"(", ","}))
            continue;
        if (textOf(at + 1) == "=" && textOf(at + 2) != "=")
            (at < m_at ? call.keywords : laterKeywords).emplace_back(textOf(at));
        else if (at < m_at)
            ++call.positions;
    }
    // If the call is not closed yet, what follows the cursor is other code.
    if (depth == 0)
        std::ranges::copy(laterKeywords, std::back_inserter(call.keywords));
    return call;
}

} // namespace kshelf::editor
