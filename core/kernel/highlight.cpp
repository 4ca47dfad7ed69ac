#include "core/kernel/highlight.h"

#include "core/ascendc/lexer.h"
#include "core/ascendc/words.h"
#include "core/base/paths.h"
#include "core/kernel/languages.h"

namespace kshelf {

using ascendc::Token;
using python::Style;
using python::StyledSpan;

namespace {

std::optional<Style> styleOfName(std::string_view previous, std::string_view name, std::string_view next) {
    if (isOneOf(name, {"true", "false", "nullptr"}))
        return Style::Constant;
    if (ascendc::isKeyword(name) || isOneOf(name, {"half", "GM_ADDR"}) || name.ends_with("_t"))
        return Style::Keyword;
    if (ascendc::isAttribute(name))
        return Style::Decorator;
    if (isOneOf(previous, {"class", "struct", "enum", "union", "namespace"}) || (previous == "void" && next == "("))
        return Style::Definition;
    if (next == "(" || next == "<<<")
        return Style::Call;
    return ascendc::isUpperCase(name) ? std::optional(Style::Constant) : std::nullopt;
}

void addStyles(const std::vector<Token>& tokens, std::vector<StyledSpan>& styled) {
    const auto textAt = [&](std::size_t i) { return i < tokens.size() ? tokens[i].text : ""; };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.kind == Token::Kind::Directive) {
            const std::string_view name = ascendc::directiveName(token);
            const std::size_t end =
                token.span.begin + static_cast<std::size_t>(name.data() - token.text.data()) + name.size();
            styled.push_back({Style::Keyword, {token.span.begin, end}});
            if (name == "include")
                styled.push_back({Style::String, {end, token.span.end}});
            else
                addStyles(ascendc::directiveTokens(token), styled);
        } else if (token.kind == Token::Kind::Name) {
            if (const auto style = styleOfName(textAt(i - 1), token.text, textAt(i + 1)))
                styled.push_back({*style, token.span});
        } else if (token.kind != Token::Kind::Operator) {
            styled.push_back({token.kind == Token::Kind::Number   ? Style::Number
                              : token.kind == Token::Kind::String ? Style::String
                                                                  : Style::Comment,
                              token.span});
        }
    }
}

} // namespace

std::vector<StyledSpan> highlightAscendC(std::string_view text) {
    std::vector<StyledSpan> styled;
    addStyles(ascendc::tokenize(text), styled);
    return styled;
}

std::vector<StyledSpan> highlightFile(std::string_view path, std::string_view text) {
    if (isCppPath(path))
        return highlightAscendC(text);
    if (isOneOf(extensionOf(path), {"md", "json"}))
        return {};
    std::vector<StyledSpan> styled = python::highlight(text);
    if (isOneOf(extensionOf(path), {"sh", "txt"}))
        std::erase_if(styled, [](const StyledSpan& part) {
            return part.style != Style::Comment && part.style != Style::String && part.style != Style::Call;
        });
    return styled;
}

} // namespace kshelf
