#include "core/read/code_html.h"

#include "core/base/regex.h"
#include "core/kernel/highlight.h"
#include "core/python/highlight.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>

#include <array>

namespace kshelf {
namespace {

using python::Style;
using python::StyledSpan;

/// The pattern's groups are a comment, a string, a number, a keyword.
std::vector<StyledSpan> styledBy(const Regex& pattern, std::string_view text) {
    constexpr std::array styles{Style::Comment, Style::String, Style::Number, Style::Keyword};
    std::vector<StyledSpan> styled;
    std::size_t at = 0;
    for (const Strings& match : pattern.all(text)) {
        for (std::size_t i = 0; i < styles.size(); ++i) {
            if (!match[i + 1].empty())
                styled.push_back({styles.at(i), {at, at + match[0].size()}});
        }
        at += match[0].size();
    }
    return styled;
}

/// It matches every character, so offsets follow from the lengths.
Regex scanner(std::string_view comment, std::string_view keywords) {
    return Regex(
        fmt::format(R"re((?s)({})|("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|(\d[\w.]*)|((?:{})\b)|\w+|\s+|.)re",
                    comment, keywords));
}

std::vector<StyledSpan> styledSpans(const std::string& language, std::string_view text) {
    static const Regex json = scanner(R"(//[^\n]*|/\*.*?\*/)", "true|false|null");
    static const Regex shell =
        scanner(R"((?<!\S)#[^\n]*)", "if|then|else|fi|for|in|do|done|while|case|esac|export|source|true|false|null");
    if (isOneOf(language, {"python", "py", "python3"}))
        return python::highlight(text);
    if (isOneOf(language, {"c", "cpp", "c++", "cc", "h", "hpp", "asc", "cce"}))
        return highlightAscendC(text);
    if (isOneOf(language, {"json", "jsonc"}))
        return styledBy(json, text);
    if (isOneOf(language, {"sh", "bash", "shell", "console", "yaml", "yml", "toml", "ini", "cmake"}))
        return styledBy(shell, text);
    return {};
}

} // namespace

std::string codeHtml(std::string_view language, std::string_view text) {
    const std::string shown = printable(text);
    std::string html;
    std::size_t at = 0;
    for (const StyledSpan& styled : styledSpans(lower(language), shown)) {
        html += escapedHtml(Span{at, styled.span.begin}.in(shown));
        Strings lines;
        for (const std::string_view line : split(styled.span.in(shown), '\n'))
            lines.push_back(
                fmt::format(R"(<span class="s{}">{}</span>)", static_cast<int>(styled.style), escapedHtml(line)));
        html += boost::join(lines, "\n");
        at = styled.span.end;
    }
    return html + escapedHtml(std::string_view(shown).substr(at));
}

} // namespace kshelf
