#include "core/ascendc/code.h"

#include <algorithm>

namespace kshelf::ascendc {
namespace {

constexpr std::size_t longestTemplateArguments = 400; // tokens; it keeps a run of `<` linear

std::vector<Token> tokensOf(std::string_view text, Span part) {
    std::vector<Token> tokens = tokenize(part.in(text));
    for (Token& token : tokens)
        token.span = {token.span.begin + part.begin, token.span.end + part.begin};
    return tokens;
}

} // namespace

Code::Code(std::vector<Token> tokens) : m_tokens(std::move(tokens)) {
    std::erase_if(m_tokens, [](const Token& token) {
        return token.kind == Token::Kind::Comment || token.kind == Token::Kind::Directive;
    });
    m_partners.assign(size(), size());
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < size(); ++i) {
        if (opens(i)) {
            open.push_back(i);
        } else if (isOneOf((*this)[i], {")", "]", "}"}) && !open.empty()) {
            m_partners[i] = open.back();
            m_partners[open.back()] = i;
            open.pop_back();
        }
    }
}

Code::Code(std::string_view text, Span part) : Code(tokensOf(text, part)) {}

std::optional<std::size_t> Code::closingAngle(std::size_t index) const {
    if ((*this)[index] != "<" || !isName(index - 1))
        return std::nullopt;
    int depth = 0;
    for (std::size_t i = index; i < std::min(size(), index + longestTemplateArguments); ++i) {
        const std::string_view word = (*this)[i];
        if (isOneOf(word, {";", ")", "]", "}"}))
            break;
        depth += word == "<" ? 1 : word == ">" ? -1 : 0;
        if (depth == 0)
            return i;
        if (opens(i))
            i = partner(i);
    }
    return std::nullopt;
}

std::vector<Range> Code::items(Range range) const {
    std::vector<Range> found;
    std::size_t begin = range.begin;
    for (std::size_t i = begin; i < range.end; ++i) {
        if ((*this)[i] == ",") {
            found.push_back({begin, i});
            begin = i + 1;
        } else if (opens(i)) {
            i = partner(i);
        } else if (const auto close = closingAngle(i); close && *close < range.end) {
            i = *close;
        }
    }
    if (begin < range.end)
        found.push_back({begin, range.end});
    return found;
}

std::string Code::text(Range range) const {
    const std::size_t end = std::min(range.end, size());
    return range.begin < end ? spelled(std::span(m_tokens).subspan(range.begin, end - range.begin)) : "";
}

std::optional<Launch> Code::launchAt(std::size_t chevrons) const {
    Launch launch{.name = chevrons - 1};
    if ((*this)[chevrons - 1] == ">") {
        std::size_t open = chevrons - 1;
        while (open > 0 && chevrons - open < longestTemplateArguments && closingAngle(open) != chevrons - 1)
            --open;
        launch.name = open - 1;
        launch.templateArguments = items({open + 1, chevrons - 1});
    }
    std::size_t close = chevrons + 1;
    while (close < size() && !isOneOf((*this)[close], {";", "<<<"}) &&
           !((*this)[close] == ">" && text({close, close + 4}).starts_with(">>>") && (*this)[close + 3] == "("))
        ++close;
    if (!isName(launch.name) || (*this)[close] != ">")
        return std::nullopt;
    launch.configuration = items({chevrons + 1, close});
    launch.arguments = itemsIn(close + 3);
    launch.end = std::min(partner(close + 3), size() - 1);
    return launch;
}

std::vector<Launch> Code::launches() const {
    std::vector<Launch> found;
    for (std::size_t i = 1; i < size(); ++i) {
        if (auto launch = (*this)[i] == "<<<" ? launchAt(i) : std::nullopt)
            found.push_back(std::move(*launch));
    }
    return found;
}

} // namespace kshelf::ascendc
