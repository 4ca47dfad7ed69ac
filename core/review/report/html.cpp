#include "core/review/report/html.h"

#include "core/base/prose.h"

#include <fmt/core.h>

namespace kshelf::report {

std::string words(std::string_view text) {
    return escapedHtml(printable(text));
}

std::string prose(std::string_view text) {
    return proseHtml(text);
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
    return element("div",
                   element("table", (head.empty() ? head : element("thead", element("tr", head))) + rowsHtml, kind),
                   "wide");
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
