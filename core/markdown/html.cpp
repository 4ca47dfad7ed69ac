#include "core/markdown/html.h"

#include "core/base/phrase.h"
#include "core/markdown/citations.h"
#include "core/markdown/raw_html.h"

#include <boost/algorithm/string/predicate.hpp>
#include <cmark-gfm-core-extensions.h>

#include <map>

namespace kshelf::markdown {
namespace {

/// "note" for a quote that opens with `[!NOTE]` on a line of its own.
std::string alertKindOf(cmark_node* quote) {
    cmark_node* first = cmark_node_first_child(cmark_node_first_child(quote));
    const std::string marker = kindOf(first) == "text" ? lower(trim(literalOf(first))) : std::string();
    const bool alone = isOneOf(kindOf(cmark_node_next(first)), {"", "softbreak", "linebreak"});
    return alone && isOneOf(marker, {"[!note]", "[!tip]", "[!important]", "[!warning]", "[!caution]"})
               ? marker.substr(2, marker.size() - 3)
               : "";
}

std::string alertTitle(const std::string& kind) {
    const std::map<std::string, std::string> titles{{"note", phrase("Note")},
                                                    {"tip", phrase("Tip")},
                                                    {"important", phrase("Important")},
                                                    {"warning", phrase("Warning")},
                                                    {"caution", phrase("Caution")}};
    return titles.at(kind);
}

class Renderer final {
public:
    Renderer(const Document& document, HtmlHooks& hooks) : m_document(document), m_hooks(hooks) {}

    std::string run(std::string_view text) {
        const LineIndex lines(text);
        for (const Table& table : m_document.tables) {
            for (const Row& row : table.rows) {
                if (row.writtenCells > row.cells.size())
                    m_cutRows[row.line] = lines.text(row.line);
            }
        }
        if (const std::string_view front = frontMatterOf(text); !front.empty())
            m_html = R"(<pre class="front-matter" data-line="1">)" +
                     escapedHtml(trim(front.substr(4, front.size() - 8))) + "</pre>\n";
        const Tree tree = parseTree(text);
        traverse(tree.get(), [this](cmark_node* node, bool entering) { entering ? enter(node) : leave(node); });
        return m_footnotes > 0 ? m_html + "</ol>" : m_html;
    }

private:
    void enter(cmark_node* node) {
        if (m_image != nullptr || node == m_alertMarker)
            return;
        const std::string_view kind = kindOf(node);
        const auto citations = m_linkDepth == 0 ? m_citations.advance(node) : std::vector<Citation>();
        if (kind == "text")
            addText(literalOf(node), citations);
        else if (!addLeaf(node, kind))
            m_closers.emplace_back(node, isOneOf(kind, {"emph", "strong", "strikethrough", "link", "image"})
                                             ? openInline(node, kind)
                                             : openBlock(node, kind));
    }

    void leave(cmark_node* node) {
        if (m_closers.empty() || m_closers.back().first != node)
            return;
        m_html += m_closers.back().second;
        m_closers.pop_back();
        m_image = nullptr;
        if (kindOf(node) == "link") {
            --m_linkDepth;
            m_citations.leaveLink();
        }
    }

    void addText(std::string_view text, const std::vector<Citation>& citations) {
        std::size_t at = 0;
        for (const Citation& citation : citations) {
            const bool citesPage = citation.followsLink &&
                                   lower(m_lastTarget.substr(0, m_lastTarget.find('#'))).ends_with(".md") &&
                                   !boost::contains(m_lastTarget, "://");
            const bool citesHere =
                !citation.followsLink && !citation.followsFileName && m_document.section(citation.number) != nullptr;
            if (!citesPage && !citesHere)
                continue;
            m_html += escapedHtml(Span{at, citation.span.begin}.in(text));
            m_html +=
                m_hooks.openLink(citesPage ? m_lastTarget.substr(0, m_lastTarget.find('#')) : "#", citation.number);
            m_html.append(citation.span.in(text)).append("</a>");
            at = citation.span.end;
        }
        m_html += escapedHtml(text.substr(at));
    }

    bool addLeaf(cmark_node* node, std::string_view kind) {
        const std::string_view literal = literalOf(node);
        if (kind == "code") {
            m_html += "<code>" + escapedHtml(literal) + "</code>";
        } else if (kind == "softbreak" || kind == "linebreak") {
            const bool afterMarker = m_alertMarker != nullptr && cmark_node_previous(node) == m_alertMarker;
            const bool joins = joinsWideText(literalOf(cmark_node_previous(node)), literalOf(cmark_node_next(node)));
            m_html += afterMarker ? "" : kind == "linebreak" ? "<br>" : joins ? "" : "\n";
        } else if (kind == "html_inline") {
            m_html += harmlessHtml(literal, m_hooks);
        } else if (kind == "html_block") {
            m_html += "<span" + lineOf(node) + "></span>" + harmlessHtml(literal, m_hooks);
        } else if (kind == "code_block") {
            const std::string_view language = split(cmark_node_get_fence_info(node), ' ').front();
            m_html += "<pre" + lineOf(node) + '>' + m_hooks.code(language, trimEnd(literal)) + "</pre>\n";
        } else if (kind == "thematic_break") {
            m_html += "<hr>\n";
        } else if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_REFERENCE) {
            const std::string number = escapedHtml(literal);
            m_html +=
                fmt::format(R"(<sup id="fnref-{0}">{1}{0}</a></sup>)", number, m_hooks.openLink("#fn-" + number, {}));
        } else {
            return false;
        }
        return true;
    }

    /// These two write the opening and give the closing.
    std::string openInline(cmark_node* node, std::string_view kind) {
        if (kind == "image") {
            m_html += m_hooks.image(cmark_node_get_url(node), plainText(node), 0);
            m_image = node;
            return {};
        }
        if (kind != "link")
            return openTag(kind == "emph" ? "em" : kind == "strong" ? "strong" : "s");
        ++m_linkDepth;
        m_lastTarget = cmark_node_get_url(node);
        const Strings sections = sectionsIn(plainText(node));
        m_html += m_hooks.openLink(m_lastTarget, sections.empty() ? std::string() : sections.front());
        return "</a>";
    }

    std::string openBlock(cmark_node* node, std::string_view kind) {
        m_citations = {};
        if (kind.starts_with("table"))
            return openTablePart(node, kind);
        if (kind == "heading") {
            const Heading& heading = m_document.headings.at(m_headings++);
            return openTag('h' + std::to_string(heading.level),
                           " id=\"" + escapedHtml(heading.anchor) + '"' + lineOf(node));
        }
        if (kind == "paragraph")
            return cmark_node_get_list_tight(cmark_node_parent(cmark_node_parent(node))) != 0
                       ? ""
                       : openTag("p", lineOf(node));
        if (kind == "block_quote")
            return openQuote(node);
        if (kind == "list")
            return cmark_node_get_list_type(node) == CMARK_BULLET_LIST
                       ? openTag("ul")
                       : openTag("ol", fmt::format(R"( start="{}")", cmark_node_get_list_start(node)));
        if (kind == "item")
            return openTag("li", lineOf(node));
        if (kind == "tasklist") {
            const bool done = cmark_gfm_extensions_get_tasklist_item_checked(node);
            m_html += fmt::format(R"(<li class="task"{}><span class="{}">{}</span> )", lineOf(node),
                                  done ? "box done" : "box", done ? "☑" : "☐");
            return "</li>";
        }
        if (cmark_node_get_type(node) != CMARK_NODE_FOOTNOTE_DEFINITION)
            return {};
        m_html += ++m_footnotes == 1 ? R"(<ol class="footnotes">)" : "";
        m_html += fmt::format(R"(<li id="fn-{}">)", m_footnotes);
        return m_hooks.openLink(fmt::format("#fnref-{}", m_footnotes), {}) + "↩</a></li>";
    }

    std::string openQuote(cmark_node* node) {
        const std::string alert = alertKindOf(node);
        if (alert.empty())
            return openTag("blockquote");
        m_alertMarker = cmark_node_first_child(cmark_node_first_child(node));
        m_html += fmt::format(R"(<blockquote class="alert {}"><p class="title">{}</p>)", alert, alertTitle(alert));
        return "</blockquote>";
    }

    /// Markdown drops the cells that a row has too many, so such a row is also shown as it was written.
    std::string cutRowNotice(int line) const {
        const auto row = m_cutRows.find(line);
        return row == m_cutRows.end()
                   ? std::string()
                   : fmt::format(R"(<tr class="cut"><td colspan="99">{} <code>{}</code></td></tr>)",
                                 phrase("The row above has too many cells. It reads:"), escapedHtml(row->second));
    }

    std::string openTablePart(cmark_node* node, std::string_view kind) {
        if (kind == "table") {
            m_html += R"(<div class="table"><table cellspacing="0">)";
            return "</table></div>\n";
        }
        if (kind != "table_cell") {
            m_column = 0;
            return openTag("tr", lineOf(node)) + cutRowNotice(cmark_node_get_start_line(node));
        }
        cmark_node* row = cmark_node_parent(node);
        cmark_node* table = cmark_node_parent(row);
        const auto alignment = m_column < cmark_gfm_extensions_get_table_columns(table)
                                   ? cmark_gfm_extensions_get_table_alignments(table)[m_column++]
                                   : 0;
        const std::string side = alignment == 'c' ? "center" : alignment == 'r' ? "right" : "left";
        // The style sheet keeps a short cell on one line and gives a long one a least width, so a wide table scrolls.
        constexpr std::size_t mostBytesOnOneLine = 22;
        return openTag(kindOf(row) == "table_header" ? "th" : "td",
                       fmt::format(R"( align="{}"{})", side,
                                   plainText(node).size() > mostBytesOnOneLine ? R"( class="long")" : ""));
    }

    std::string openTag(const std::string& name, const std::string& attributes = {}) {
        m_html += '<' + name + attributes + '>';
        return "</" + name + '>';
    }

    static std::string lineOf(cmark_node* node) {
        return fmt::format(R"( data-line="{}")", cmark_node_get_start_line(node));
    }

    const Document& m_document;
    HtmlHooks& m_hooks;
    std::map<int, std::string_view> m_cutRows;
    std::string m_html;
    std::vector<std::pair<cmark_node*, std::string>> m_closers;
    CitationTracker m_citations;
    std::string m_lastTarget;
    cmark_node* m_image = nullptr; ///< Its description is skipped.
    cmark_node* m_alertMarker = nullptr;
    std::size_t m_headings = 0;
    int m_footnotes = 0;
    int m_linkDepth = 0;
    int m_column = 0;
};

} // namespace

std::string renderHtml(std::string_view text, const Document& document, HtmlHooks& hooks) {
    return Renderer(document, hooks).run(text);
}

} // namespace kshelf::markdown
