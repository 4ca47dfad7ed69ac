#include "core/markdown/document.h"

#include "core/base/lines.h"
#include "core/markdown/html_tag.h"
#include "core/markdown/syntax.h"

#include <algorithm>
#include <utility>

namespace kshelf::markdown {
namespace {

std::size_t cellsWrittenIn(std::string_view line) {
    line = trim(line.substr(std::min(line.find_first_not_of("> \t"), line.size())));
    std::size_t cells = 1;
    for (std::size_t at = 1; at + 1 < line.size(); ++at)
        cells += line[at] == '|' && line[at - 1] != '\\' ? 1 : 0;
    return cells;
}

class Reader final {
public:
    explicit Reader(std::string_view text) : m_text(text), m_lines(text) {}

    Document run() {
        const Tree tree = parseTree(m_text);
        traverse(tree.get(), [this](cmark_node* node, bool entering) { entering ? enter(node) : leave(node); });
        return std::move(m_document);
    }

private:
    void enter(cmark_node* node) {
        const std::string_view kind = kindOf(node);
        if (isOneOf(kind, {"paragraph", "heading", "html_block", "code_block", "table_row", "table_header"}))
            enterBlock(node, kind);
        if (kind == "table") {
            m_document.tables.emplace_back();
        } else if (kind == "table_cell") {
            m_cell = &m_row.cells.emplace_back();
        } else if (kind == "strikethrough") {
            ++m_struck;
        } else if (isOneOf(kind, {"link", "image"})) {
            ++m_linkDepth;
            addLink({.target = cmark_node_get_url(node), .text = plainText(node), .image = kind == "image"});
        } else if (isOneOf(kind, {"html_inline", "html_block"})) {
            addHtmlLinks(literalOf(node));
        }
        if (m_cell != nullptr && m_struck == 0 && isOneOf(kind, {"text", "code", "html_inline"})) {
            m_cell->text += plainLiteral(node);
            if (kind == "code" && m_linkDepth == 0)
                m_cell->codeSpans.emplace_back(literalOf(node));
        }
    }

    static std::string plainLiteral(cmark_node* node) {
        return kindOf(node) == "html_inline" ? withoutTags(literalOf(node)) : std::string(literalOf(node));
    }

    void leave(cmark_node* node) {
        const std::string_view kind = kindOf(node);
        if (kind == "table_cell") {
            m_cell->text = squeeze(m_cell->text);
            m_cell = nullptr;
        } else if (kind == "table_header") {
            m_document.tables.back().line = m_row.line;
            for (Cell& cell : m_row.cells)
                m_document.tables.back().headings.push_back(std::move(cell.text));
        } else if (kind == "table_row") {
            m_document.tables.back().rows.push_back(std::move(m_row));
        } else if (kind == "strikethrough") {
            --m_struck;
        } else if (isOneOf(kind, {"link", "image"})) {
            --m_linkDepth;
        }
    }

    void enterBlock(cmark_node* node, std::string_view kind) {
        LineRange lines{cmark_node_get_start_line(node), cmark_node_get_end_line(node)};
        if (kind == "table_header") {
            // Its own position includes a paragraph that runs into the table.
            cmark_node* firstRow = cmark_node_next(node);
            lines.first = firstRow != nullptr ? cmark_node_get_start_line(firstRow) - 2 : lines.first;
        } else if (lines.first == 0 && cmark_node_next(node) != nullptr) {
            // That paragraph has no position at all.
            lines = {cmark_node_get_start_line(cmark_node_next(node)), cmark_node_get_end_line(cmark_node_next(node))};
            m_block = {m_lines.span(lines.first).begin, m_lines.span(lines.last).end};
            return;
        }
        if (kind.starts_with("table_")) {
            lines.last = lines.first;
            m_row = {.line = lines.first, .writtenCells = cellsWrittenIn(m_lines.text(lines.first))};
            m_nearTable = true;
        } else {
            lines.last = std::max(lines.first, lines.last);
            findStrayRows(node, lines);
        }
        m_block = {m_lines.span(lines.first).begin, m_lines.span(lines.last).end};
    }

    void findStrayRows(cmark_node* node, LineRange lines) {
        const std::string_view opening = trimStart(m_lines.text(lines.first));
        if (opening.starts_with("<!--"))
            return;
        const bool followsTable = std::exchange(m_nearTable, false);
        const bool code = kindOf(node) == "code_block";
        if (code && (!followsTable || opening.starts_with("```") || opening.starts_with("~~~")))
            return;
        for (int line = lines.first; line <= lines.last; ++line) {
            const std::string_view text = trim(m_lines.text(line));
            const bool fenced = text.starts_with('|') && text.ends_with('|');
            const bool blank = text.find_first_not_of("|-: \t") == std::string_view::npos;
            if (!blank && (followsTable ? cellsWrittenIn(text) > 2 || text.starts_with('|') : fenced)) {
                m_document.strayRows.push_back(line);
                m_nearTable = true;
            }
        }
    }

    void addHtmlLinks(std::string_view html) {
        for (const HtmlTag& tag : tagsIn(html)) {
            const bool image = tag.name == "img";
            std::string target = tag.attribute(image ? "src" : "href");
            if (!target.empty() && (image || tag.name == "a"))
                addLink({.target = std::move(target), .text = tag.attribute("alt"), .image = image});
        }
    }

    /// cmark-gfm's inline positions drift, so the link is looked for in what is left of its block.
    void addLink(Link link) {
        const std::string_view rest = m_block.in(m_text);
        std::size_t offset = m_block.begin;
        for (const auto& [before, needle] :
             {std::pair<std::string, std::string>{"](", link.target}, {"", link.target}, {"[", link.text}, {"", "["}}) {
            if (const auto found = rest.find(before + needle); found != std::string_view::npos) {
                offset += found + before.size();
                m_block.begin = std::min(offset + needle.size(), m_block.end);
                break;
            }
        }
        link.line = m_lines.lineAt(offset);
        link.column = static_cast<int>(offset - m_lines.span(link.line).begin) + 1;
        if (m_cell != nullptr && !link.image)
            m_cell->links.push_back(link);
        m_document.links.push_back(std::move(link));
    }

    std::string_view m_text;
    LineIndex m_lines;
    Document m_document;
    Span m_block;
    Row m_row;
    Cell* m_cell = nullptr;
    int m_struck = 0;
    int m_linkDepth = 0;
    bool m_nearTable = false;
};

} // namespace

Document parse(std::string_view text) {
    return Reader(text).run();
}

} // namespace kshelf::markdown
