#pragma once

#include "core/base/lines.h"

#include <vector>

namespace kshelf::ascendc {

struct Token {
    enum class Kind { Name, Number, String, Comment, Directive, Operator };

    Kind kind = Kind::Operator;
    Span span;
    std::string_view text;
};

/// Splits any text into tokens and never fails. A directive is one token, up to a `//` comment.
/// `>` always stands alone, since it may close a template's arguments.
std::vector<Token> tokenize(std::string_view text);

/// "ifdef" for `# ifdef X`.
std::string_view directiveName(const Token& directive);
/// The tokens after a directive's name, without comments.
std::vector<Token> directiveTokens(const Token& directive);

} // namespace kshelf::ascendc
