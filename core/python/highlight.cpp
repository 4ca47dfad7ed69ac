#include "core/python/highlight.h"

#include "core/base/text.h"
#include "core/python/lexer.h"
#include "core/python/words.h"

#include <algorithm>
#include <optional>

namespace kshelf::python {
namespace {

bool looksConstant(std::string_view name) {
    const auto isUpper = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
    return std::ranges::any_of(name, isUpper) && std::ranges::all_of(name, [&](char byte) {
               return isUpper(byte) || byte == '_' || (byte >= '0' && byte <= '9');
           });
}

std::optional<Style> styleOfName(std::string_view previous, std::string_view name, std::string_view next) {
    if (isOneOf(name, {"True", "False", "None"}))
        return Style::Constant;
    if (isKeyword(name))
        return Style::Keyword;
    if (isOneOf(previous, {"def", "class"}))
        return Style::Definition;
    if (next == "(")
        return Style::Call;
    return looksConstant(name) ? std::optional(Style::Constant) : std::nullopt;
}

} // namespace

std::vector<StyledSpan> highlight(std::string_view text) {
    using Kind = Token::Kind;
    const auto tokens = tokenize(text);
    const auto textAt = [&](std::size_t i) { return i < tokens.size() ? tokens[i].span.in(text) : "\n"; };
    std::vector<StyledSpan> styled;
    bool inDecorator = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Kind kind = tokens[i].kind;
        const std::string_view previous = i > 0 ? textAt(i - 1) : "\n";
        inDecorator = inDecorator ? kind == Kind::Name || textAt(i) == "." : textAt(i) == "@" && previous == "\n";
        std::optional<Style> style;
        if (inDecorator)
            style = Style::Decorator;
        else if (kind == Kind::Name)
            style = styleOfName(previous, textAt(i), textAt(i + 1));
        else if (kind == Kind::Number)
            style = Style::Number;
        else if (kind == Kind::String || kind == Kind::UnclosedString)
            style = Style::String;
        else if (kind == Kind::Comment)
            style = Style::Comment;
        if (style)
            styled.push_back({*style, tokens[i].span});
    }
    return styled;
}

} // namespace kshelf::python
