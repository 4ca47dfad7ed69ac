#include "core/markdown/lost_links.h"

#include "core/base/regex.h"
#include "core/markdown/document.h"
#include "core/markdown/syntax.h"

#include <algorithm>
#include <optional>

namespace kshelf::markdown {
namespace {

using Cause = LostLink::Cause;
using LostLinks = std::vector<LostLink>;

constexpr auto npos = std::string_view::npos;

bool holdsClosingBracket(std::string_view text) {
    return text.find(']') != npos || text.find("］") != npos || text.find("】") != npos;
}

/// A web address, an anchor, a path or a file's name, as opposed to a remark or the arguments of a call.
bool readsAsTarget(std::string_view text) {
    static const Regex target(
        R"(^<?(?:[a-z]+://|mailto:|#[^\s\d]|#\d+-|\.\.?/|[\w.-]{2,}/[\w. /-]*[\w.-]{2}[ /][\w. /-]*$)|)"
        R"(\.(?i:md|markdown|py|json|txt|sh|ini|ya?ml|asc|h|cpp|png|jpe?g|gif|svg|pdf|html|csv)(?:$|[#?>]|\s+\S+$))");
    return target.finds(trim(text));
}

/// Why `[text](target)` is no link, from its pieces as written. Nothing if it does not read as one.
std::optional<Cause> inlineCause(const Strings& match) {
    const auto& [before, closing, gap, opening, target] = std::tie(match[1], match[2], match[3], match[4], match[5]);
    const bool hasSpace = trim(target).find_first_of(" \n") != npos;
    const bool isCall = !before.empty() && target.find(',') != npos;
    // With a space, as in "[1] (see notes.md)", words in brackets are a remark.
    if (!readsAsTarget(target) || isCall || (hasSpace && (!gap.empty() || closing != "]")))
        return std::nullopt;
    if (closing != "]" || opening != "(" || match[0].ends_with("）") || match[0].starts_with("【") ||
        match[0].starts_with("［"))
        return Cause::FullWidthBrackets;
    return hasSpace && match[0].ends_with(')') ? Cause::SpaceInTarget : Cause::Malformed;
}

/// Each match of the forms of a link in text that the parser has left as text.
LostLinks formsIn(std::string_view text) {
    // An ASCII name before the bracket makes it a subscript: `k[grid](x)`, `tile[row][column]`.
    static const Regex inlineLink(R"((?:([A-Za-z0-9_])?[\[［【][^\[\]［］【】]{0,300}+)?([\]］】])(\s?)([(（]))"
                                  R"(((?:[^()（）\[\]\n]|\([^()\n]{0,50}\)){1,300}+)[)）]?)");
    static const Regex swapped(R"((?<![\w\])])\([^()\n]{1,300}\)\[([^\[\]\s]{1,300})\])");
    static const Regex reference(R"((?<![A-Za-z0-9_\])])\[((?=[^\[\]]*?(?:[a-z]{3}|[^\x00-\x7F]))[^\[\],:=]{1,300})\])"
                                 R"(\[([^\[\],:=]{0,100})\](?![\[(*+{]))");
    static const Regex footnote(R"(\[(\^(?:\d{1,3}|[a-z]{4}[\w-]{0,50}))\](?![*+{:]))");
    static const Regex definition(R"((?m)^[\[［【][^\[\]\n]{1,100}[\]］】][:：] *(.{1,300})$)");
    LostLinks found;
    for (const Strings& match : inlineLink.all(text)) {
        const bool isClosed = match[0].ends_with(')') || match[0].ends_with("）");
        Strings pieces = match;
        pieces[5] = isClosed ? match[5] : match[5].substr(0, match[5].find(' '));
        if (const auto cause = inlineCause(pieces))
            found.push_back({*cause, pieces[5]});
    }
    for (const Strings& match : swapped.all(text)) {
        if (readsAsTarget(match[1]))
            found.push_back({Cause::Malformed, match[1]});
    }
    for (const Strings& match : reference.all(text))
        found.push_back({Cause::UndefinedReference, match[2].empty() ? match[1] : match[2]});
    for (const Strings& match : footnote.all(text))
        found.push_back({Cause::UndefinedReference, match[1]});
    for (const Strings& match : definition.all(text)) {
        if (readsAsTarget(match[1]) && std::ranges::count(match[1], ' ') < 3)
            found.push_back({Cause::BrokenDefinition, match[1]});
    }
    return found;
}

/// The text outside code and links, with a word in place of each of those. A bare web address stays.
std::string unparsedTextOf(cmark_node* block) {
    std::string text;
    cmark_node* skipped = nullptr;
    traverse(block, [&](cmark_node* node, bool entering) {
        const auto type = cmark_node_get_type(node);
        if (skipped != nullptr) {
            skipped = node == skipped ? nullptr : skipped;
        } else if (type == CMARK_NODE_TEXT) {
            text += literalOf(node);
        } else if (type == CMARK_NODE_CODE) {
            text += "\uFFFC";
        } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
            const std::string_view words = literalOf(cmark_node_first_child(node));
            text += words.find("://") != npos && words == cmark_node_get_url(node) ? words : "\uFFFC";
            skipped = node;
        } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK ||
                   (!entering && kindOf(node) == "table_cell")) {
            text += '\n';
        }
    });
    return text;
}

/// In text that is not read as Markdown at all, where only a whole link shows what was meant.
LostLinks wholeLinksIn(std::string_view text, Cause cause) {
    static const Regex link(R"re((?<![A-Za-z0-9_\])"'`\\])\[[^\[\]]{1,300}\]\(([^()\n]{1,300})\))re");
    LostLinks found;
    for (const Strings& match : link.all(text)) {
        if (readsAsTarget(match[1]))
            found.push_back({cause, match[1]});
    }
    return found;
}

LostLinks inCodeBlock(cmark_node* block, std::string_view source) {
    static const Regex closingFence(R"(\n[>\s]*(?:```|~~~)[`~\s]*$)");
    if (!isFenced(block))
        return wholeLinksIn(literalOf(block), Cause::InIndentedCode);
    return closingFence.finds(source) ? LostLinks() : wholeLinksIn(literalOf(block), Cause::InUnclosedFence);
}

/// Markdown drops the cells that a row has too many.
LostLinks inDroppedCells(cmark_node* row, std::string_view source) {
    std::size_t kept = 0;
    for (cmark_node* cell = cmark_node_first_child(row); cell != nullptr; cell = cmark_node_next(cell))
        ++kept;
    const auto cells = cellsWrittenIn(source);
    LostLinks found;
    for (std::size_t at = kept; at < cells.size(); ++at) {
        const Document cell = parse(cells[at]);
        for (const Link& link : cell.links)
            found.push_back({Cause::InDroppedCell, link.target});
        for (const LostLink& link : cell.lostLinks)
            found.push_back({Cause::InDroppedCell, link.target});
    }
    return found;
}

LostLinks unplacedLinksIn(cmark_node* block, std::string_view source) {
    static const Regex quotedHtml(R"((?is)<!--.*?(?:-->|$)|<(pre|code|script|style)\b.*?(?:</\1>|$))");
    const std::string_view kind = kindOf(block);
    if (kind == "code_block")
        return literalOf(block).find("](") != npos ? inCodeBlock(block, source) : LostLinks();
    if (kind == "html_block")
        return wholeLinksIn(quotedHtml.replaced(literalOf(block), ""), Cause::InHtmlBlock);
    LostLinks found = kind == "table_row" ? inDroppedCells(block, source) : LostLinks();
    if (const std::string text = unparsedTextOf(block); holdsClosingBracket(text))
        std::ranges::copy(formsIn(text), std::back_inserter(found));
    return found;
}

} // namespace

LostLinks lostLinksIn(cmark_node* block, Span source, std::string_view page, const LineIndex& lines) {
    static const Regex escaped(R"((?:\\\[|&#91;|&lbrack;)[^\[\]]*\](?:\\?[(\[])?$|\\\]\\?[(\[]$|\]\\[(\[]$|\\\[$)");
    constexpr std::size_t most = 100; // of one block, as each is looked for from the block's start
    constexpr std::size_t longestText = 300;
    const std::string_view written = source.in(page);
    LostLinks found = holdsClosingBracket(written) ? unplacedLinksIn(block, written) : LostLinks();
    found.resize(std::min(found.size(), most));
    LostLinks placed;
    for (LostLink& link : found) {
        const std::size_t inBrackets =
            std::min(written.find('(' + link.target), written.rfind('[' + link.target + ']'));
        const std::size_t at = inBrackets != npos ? inBrackets + 1 : written.find(link.target);
        // Whoever escapes a bracket means text.
        if (at != npos && escaped.finds(Span{at - std::min(at, longestText), at}.in(written)))
            continue;
        const std::size_t offset = source.begin + (at != npos ? at : 0);
        link.position = {lines.lineAt(offset), lines.columnAt(offset)};
        placed.push_back(std::move(link));
    }
    return placed;
}

} // namespace kshelf::markdown
