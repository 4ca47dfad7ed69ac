// What is written at the cursor. It reads tokens, since the statement there is often half typed and does not parse.
#pragma once

#include "core/base/text.h"
#include "core/python/lexer.h"
#include "core/python/semantic/model.h"

namespace kshelf::editor {

class Cursor final {
public:
    Cursor(const python::SemanticModel& model, std::size_t offset);

    /// The name that the cursor is in or touches. Empty, at the cursor, if there is none.
    Span word() const { return m_word; }
    /// If that word is an attribute of the DSL or of one of its namespaces, what the tables have before it:
    /// "" after `pl.`, and "system." after `pl.system.`.
    std::optional<std::string> dslPrefix() const;
    /// The word as the tables have it, such as "vf.add". Empty if it is none of the DSL's.
    std::string dslWord() const;

    struct OpenCall {
        std::string callee; ///< As `dslWord` gives it.
        std::size_t positions = 0;
        Strings keywords;
    };
    /// The call in which the word starts an argument, with the arguments that it has besides.
    std::optional<OpenCall> openCall() const;

private:
    std::string_view textOf(std::size_t token) const;
    std::string meaningOf(std::string_view name) const;
    /// The qualified name of the dotted path that ends before this token. Empty if it has none.
    std::string pathBefore(std::size_t token) const;
    int nestingOf(std::size_t token) const;

    const python::SemanticModel& m_model;
    std::vector<python::Token> m_tokens; ///< Without comments and line ends.
    std::size_t m_at = 0;                ///< The word's token, or the first after the cursor.
    Span m_word;
    bool m_isInProse = false; ///< A comment or a string.
};

} // namespace kshelf::editor
