#pragma once

#include "core/base/lines.h"

namespace kshelf::python {

enum class Style { Keyword, Definition, Call, Constant, Number, String, Comment, Decorator };

struct StyledSpan {
    Style style = Style::Keyword;
    Span span;
};

/// In source order, without overlap. Works on any text, valid Python or not.
std::vector<StyledSpan> highlight(std::string_view text);

} // namespace kshelf::python
