#include "core/markdown/document.h"

#include "core/base/lines.h"
#include "core/base/regex.h"
#include "core/markdown/citations.h"
#include "core/markdown/html_tag.h"
#include "core/markdown/syntax.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace kshelf::markdown {
namespace {

std::string slugOf(std::string_view heading) {
    static const Regex dropped(R"([^\p{L}\p{Nd}\p{Nl}\p{M}\p{Pc} -])");
    std::string slug = lower(composed(heading));
    if (slug.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_- ") != std::string::npos)
        slug = dropped.replaced(slug, "");
    std::replace(slug.begin(), slug.end(), ' ', '-');
    return slug;
}

/// Most of a page's nodes. They matter only in a table, or near a `§`.
bool isProse(cmark_node* node) {
    const auto type = cmark_node_get_type(node);
    return type == CMARK_NODE_TEXT || type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_EMPH ||
           type == CMARK_NODE_STRONG || (type == CMARK_NODE_CODE && !boost::contains(literalOf(node), "/"));
}

class Reader final {
public:
    explicit Reader(std::string_view text)
        : m_text(text), m_lines(text), m_citesSections(text.find("§") != std::string_view::npos) {}

    Document run() {
        const Tree tree = parseTree(m_text);
        traverse(tree.get(), [this](cmark_node* node, bool entering) {
            if (m_citesSections || m_cell != nullptr || !isProse(node))
                entering ? enter(node) : leave(node);
            if (entering)
                m_plainText.add(node);
        });
        for (const std::string& id : m_otherIds)
            m_document.anchors.emplace(lower(composed(id)), id);
        m_document.plainText = m_plainText.finish();
        m_document.headings.shrink_to_fit();
        m_document.links.shrink_to_fit();
        return std::move(m_document);
    }

private:
    void enter(cmark_node* node) {
        const std::string_view kind = kindOf(node);
        if (isOneOf(kind, {"paragraph", "heading", "html_block", "code_block", "table_row", "table_header"})) {
            enterBlock(node, kind);
            m_plainText.startBlock(node, m_lines.lineAt(m_block.begin));
            std::ranges::move(lostLinksIn(node, m_block, m_text, m_lines), std::back_inserter(m_document.lostLinks));
        }
        noteText(node, kind);
        if (kind == "heading") {
            addHeading(node);
        } else if (kind == "table") {
            m_document.tables.emplace_back();
        } else if (kind == "table_cell") {
            m_cell = &m_row.cells.emplace_back();
            m_firstCellLink = m_document.links.size();
            m_struck = 0;
            m_citations = {};
        } else if (kind == "strikethrough") {
            ++m_struck;
        } else if (isOneOf(kind, {"link", "image"})) {
            ++m_linkDepth;
            addLink({.target = cmark_node_get_url(node), .text = plainText(node), .image = kind == "image"});
        } else if (isOneOf(kind, {"html_inline", "html_block"})) {
            addHtmlLinks(literalOf(node));
            noteStrikeTags(literalOf(node));
        }
        if (m_cell != nullptr && m_struck == 0 && isOneOf(kind, {"text", "code", "html_inline"})) {
            m_cell->text += plainLiteral(node);
            if (kind == "code" && m_linkDepth == 0)
                m_cell->codeSpans.emplace_back(literalOf(node));
        }
    }

    void noteText(cmark_node* node, std::string_view kind) {
        if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_REFERENCE) {
            for (const char* prefix : {"fn-", "fnref-"})
                m_otherIds.push_back(prefix + std::string(literalOf(node)));
        }
        if (kind == "code" && boost::contains(literalOf(node), "/"))
            m_document.pathSpans.push_back({std::string(literalOf(node)), m_paragraph});
        if (m_linkDepth > 0 || !m_citesSections)
            return;
        for (const Citation& citation : m_citations.advance(node)) {
            if (citation.followsLink)
                appendOnce(m_document.links.back().sections, citation.number);
        }
    }

    void addHeading(cmark_node* node) {
        Heading heading{cmark_node_get_heading_level(node), plainText(node), slugOf(plainText(node, false)),
                        cmark_node_get_start_line(node)};
        const std::string slug = heading.anchor;
        while (!m_document.anchors.emplace(heading.anchor, heading.anchor).second)
            heading.anchor = slug + '-' + std::to_string(++m_slugRepeats[slug]);
        if (std::string number = heading.number(); !number.empty())
            m_document.sections.emplace(std::move(number), m_document.headings.size());
        m_document.headings.push_back(std::move(heading));
    }

    static std::string plainLiteral(cmark_node* node) {
        return kindOf(node) == "html_inline" ? withoutTags(literalOf(node)) : std::string(literalOf(node));
    }

    void leave(cmark_node* node) {
        const std::string_view kind = kindOf(node);
        if (kind == "table_cell") {
            m_cell->text = squeeze(m_cell->text);
            std::copy_if(m_document.links.begin() + static_cast<std::ptrdiff_t>(m_firstCellLink),
                         m_document.links.end(), std::back_inserter(m_cell->links),
                         [](const Link& link) { return !link.image; });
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
            m_citations.leaveLink();
        }
    }

    void enterBlock(cmark_node* node, std::string_view kind) {
        LineRange lines{cmark_node_get_start_line(node), cmark_node_get_end_line(node)};
        m_citations = {};
        m_paragraph = lines;
        if (kind.starts_with("table_"))
            m_paragraph = {cmark_node_get_start_line(cmark_node_parent(node)),
                           cmark_node_get_end_line(cmark_node_parent(node))};
        if (kind == "code_block")
            m_document.codeBlocks.push_back(lines);
        if (kind == "table_header") {
            // Its own position includes a paragraph that runs into the table.
            cmark_node* firstRow = cmark_node_next(node);
            lines.first = firstRow != nullptr ? cmark_node_get_start_line(firstRow) - 2 : lines.first;
        } else if (lines.first == 0 && cmark_node_next(node) != nullptr) {
            // That paragraph has no position at all.
            lines = {cmark_node_get_start_line(cmark_node_next(node)), cmark_node_get_end_line(cmark_node_next(node))};
            m_block = {m_lines.span(lines.first).begin, m_lines.span(lines.last).end};
            m_paragraph = lines;
            return;
        }
        if (kind.starts_with("table_")) {
            lines.last = lines.first;
            m_row = {.line = lines.first, .writtenCells = cellsWrittenIn(m_lines.text(lines.first)).size()};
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
            if (text.find('|') == std::string_view::npos)
                continue;
            const bool fenced = text.starts_with('|') && text.ends_with('|');
            const bool blank = text.find_first_not_of("|-: \t") == std::string_view::npos;
            if (!blank && (followsTable ? cellsWrittenIn(text).size() > 2 || text.starts_with('|') : fenced)) {
                m_document.strayRows.push_back(line);
                m_nearTable = true;
            }
        }
    }

    void noteStrikeTags(std::string_view html) {
        for (const HtmlTag& tag : tagsIn(html)) {
            if (isOneOf(tag.name, {"del", "s", "strike"}))
                m_struck = std::max(0, m_struck + (tag.closing ? -1 : 1));
        }
    }

    void addHtmlLinks(std::string_view html) {
        for (const HtmlTag& tag : tagsIn(html)) {
            if (std::string anchor = tag.anchor(); !anchor.empty())
                m_otherIds.push_back(std::move(anchor));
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
        // Counted on from the link before, as a line can hold thousands.
        const bool continues =
            !m_document.links.empty() && m_document.links.back().line == link.line && m_linkOffset <= offset;
        link.column = continues ? m_document.links.back().column +
                                      static_cast<int>(characterCount(Span{m_linkOffset, offset}.in(m_text)))
                                : m_lines.columnAt(offset);
        m_linkOffset = offset;
        link.sections = sectionsIn(link.text);

        m_document.links.push_back(std::move(link));
    }

    std::string_view m_text;
    LineIndex m_lines;
    bool m_citesSections;
    Document m_document;
    Span m_block;
    LineRange m_paragraph;
    CitationTracker m_citations;
    std::map<std::string, int> m_slugRepeats;
    Strings m_otherIds;
    PlainTextWriter m_plainText;
    Row m_row;
    Cell* m_cell = nullptr;
    std::size_t m_firstCellLink = 0;
    std::size_t m_linkOffset = 0;
    int m_struck = 0;
    int m_linkDepth = 0;
    bool m_nearTable = false;
};

} // namespace

std::string Heading::number() const {
    const std::string_view rest = std::string_view(text).substr(text.starts_with("§") ? std::strlen("§") : 0);
    std::string_view digits = rest.substr(0, std::min(rest.find_first_not_of("0123456789."), rest.find("..")));
    digits.remove_suffix(digits.ends_with('.') ? 1 : 0);
    const std::string_view after = rest.substr(digits.size());
    const bool ends =
        after.empty() || after.find_first_of(".:)") == 0 || after.starts_with("、") || trimStart(after) != after;
    return ends && !digits.starts_with('.') ? std::string(digits) : std::string();
}

std::string Document::anchorFor(std::string_view fragment) const {
    // GitHub prefixes ids with this, and finds them in any letter case.
    constexpr std::string_view prefix = "user-content-";
    const auto found = anchors.find(lower(composed(fragment.substr(fragment.starts_with(prefix) ? prefix.size() : 0))));
    return found != anchors.end() ? found->second : std::string();
}

const Heading* Document::section(std::string_view number) const {
    const auto found = sections.find(number);
    return found != sections.end() ? &headings[found->second] : nullptr;
}

Document parse(std::string_view text) {
    return Reader(text).run();
}

} // namespace kshelf::markdown
