// Splits Ascend C into tokens.
#pragma once

#include "core/base/lines.h"

#include <span>
#include <string>
#include <vector>

namespace kshelf::ascendc {

struct Token {
    enum class Kind { Name, Number, String, Comment, Directive, Operator };

    Kind kind = Kind::Operator;
    Span span;
    std::string_view text;
    bool isDoubtful = false; ///< A macro with several definitions gave it.
};

/// Splits any text into tokens and never fails. A directive is one token, up to a `//` comment.
/// `>` always stands alone, since it may close a template's arguments.
std::vector<Token> tokenize(std::string_view text);

/// Without comments, and without what stands under `#if 0`, which need not be code at all.
std::vector<Token> liveTokens(std::string_view text);
/// The tokens as text, with one space wherever their source has any. A directive gets a line of its own.
std::string spelled(std::span<const Token> tokens);

enum class Branching { None, If, Else, EndIf };

/// `#ifdef` and `#ifndef` are `If`, and `#elif` is `Else`.
Branching branchingOf(const Token& token);
/// "ifdef" for `# ifdef X`.
std::string_view directiveName(const Token& directive);
/// The tokens after a directive's name, without comments.
std::vector<Token> directiveTokens(const Token& directive);

} // namespace kshelf::ascendc
