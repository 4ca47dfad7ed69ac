#include "core/markdown/citations.h"

#include <algorithm>

namespace kshelf::markdown {
namespace {

std::vector<Citation> citationsIn(std::string_view text) {
    constexpr std::string_view sign = "§";
    std::vector<Citation> citations;
    for (auto at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + 1)) {
        std::string_view number = text.substr(at + sign.size());
        number = number.substr(0, number.find_first_not_of("0123456789."));
        while (number.ends_with('.'))
            number.remove_suffix(1);
        if (!number.empty() && !number.starts_with('.'))
            citations.push_back({std::string(number), {at, at + sign.size() + number.size()}});
    }
    return citations;
}

} // namespace

Strings sectionsIn(std::string_view text) {
    Strings numbers;
    for (const Citation& citation : citationsIn(text))
        appendOnce(numbers, citation.number);
    return numbers;
}

std::vector<Citation> CitationTracker::advance(cmark_node* node) {
    const std::string_view kind = kindOf(node);
    const std::string_view text = kind == "softbreak" ? " " : literalOf(node);
    auto citations = kind == "text" ? citationsIn(text) : std::vector<Citation>();
    for (Citation& citation : citations) {
        const auto distance = static_cast<int>(characterCount(text.substr(0, citation.span.end)));
        citation.followsFileName = distance <= m_afterFileName;
        citation.followsLink = distance <= m_afterLink && !citation.followsFileName;
    }
    const auto length = static_cast<int>(characterCount(text));
    m_afterLink = kind == "html_inline" ? 0 : std::max(0, m_afterLink - length);
    m_afterFileName = kind == "code" && text.ends_with(".md") ? reach
                      : kind == "link"                        ? 0
                                                              : std::max(0, m_afterFileName - length);
    return citations;
}

} // namespace kshelf::markdown
