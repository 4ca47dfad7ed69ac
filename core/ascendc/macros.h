// Expands a text's own macros, so that what they declare and use can be seen. No condition is evaluated.
#pragma once

#include "core/ascendc/lexer.h"

#include <deque>
#include <optional>
#include <string>

namespace kshelf::ascendc {

/// A name that an expansion consumed: the macro's own, one in its arguments, or an operand of `##`.
struct ConsumedName {
    Token token;
    bool isPasted = false;
};

struct Expansion {
    std::vector<Token> tokens;          ///< Each that a macro gave has the span of the whole call.
    std::vector<ConsumedName> consumed; ///< In source order.
    std::deque<std::string> pasted;     ///< Owns the text of the tokens that `##` made.
    std::optional<Span> tooLargeAt;     ///< The call at which the expansion was given up.
};

/// `tokens` hold no comments. Of a macro with several definitions, the last that is not empty is used.
Expansion expandMacros(const std::vector<Token>& tokens);

} // namespace kshelf::ascendc
