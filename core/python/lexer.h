#pragma once

#include "core/base/lines.h"

namespace kshelf::python {

struct Token {
    enum class Kind { Name, Number, String, UnclosedString, Comment, Open, Close, Operator, LineEnd, Continuation };

    Kind kind = Kind::Operator;
    Span span;
};

/// Splits any text into tokens and never fails. An operator token is one character; spaces make none.
std::vector<Token> tokenize(std::string_view text);

} // namespace kshelf::python
