#include "core/review/report/html.h"

#include "core/base/regex.h"

#include <fmt/core.h>

namespace kshelf::report {

std::string words(std::string_view text) {
    return escapedHtml(printable(text));
}

// Messages and comments are not Markdown: its parser would take `a*b*c` and `__init__` for emphasis.
std::string prose(std::string_view text) {
    static const Regex piece(
        R"((?s)(`+)(.+?)\1(?!`)|(?<![\w*])\*\*(?=\S)([^*]+)\*\*(?![\w*])|(?<!\w)\[([^\[\]]+)\]\([^()\s]+\)|[^`*\[]+|.)");
    std::string html;
    for (const Strings& match : piece.all(text))
        html += !match[2].empty()   ? code(match[2])
                : !match[3].empty() ? "<b>" + prose(match[3]) + "</b>"
                : !match[4].empty() ? prose(match[4])
                                    : words(match[0]);
    return html;
}

std::string code(std::string_view text) {
    return "<code>" + words(text) + "</code>";
}

std::string element(const char* tag, const std::string& html, std::string_view kind) {
    return fmt::format("<{0}{1}>{2}</{0}>\n", tag, kind.empty() ? "" : fmt::format(" class=\"{}\"", kind), html);
}

std::string badge(std::string_view kind, const std::string& title) {
    return fmt::format(R"(<span class="badge {}">{}</span>)", kind, words(title));
}

std::string table(const Strings& headings, const std::string& rowsHtml, std::string_view kind) {
    std::string head;
    for (const std::string& heading : headings)
        head += element("th", words(heading));
    return element("table", element("thead", element("tr", head)) + rowsHtml, kind);
}

std::string rowOf(const Strings& cellsHtml) {
    std::string html;
    for (const std::string& cell : cellsHtml)
        html += element("td", cell);
    return element("tr", html);
}

std::string fact(const std::string& label, const std::string& html) {
    return html.empty() ? html : element("dt", words(label)) + element("dd", html);
}

} // namespace kshelf::report
