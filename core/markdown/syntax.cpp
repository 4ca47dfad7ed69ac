#include "core/markdown/syntax.h"

#include "core/base/text.h"
#include "core/markdown/html_tag.h"

#include <boost/algorithm/string/predicate.hpp>
#include <cmark-gfm-core-extensions.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <shared_mutex>
#include <utility>

namespace kshelf::markdown {

Tree parseTree(std::string_view text) {
    // While it parses, cmark-gfm keeps the special characters of these two extensions in a global table. Most pages
    // need neither, and can be parsed side by side.
    const bool needsTable = std::ranges::any_of(std::array{"~~", "://", "www.", "@"}, [&](std::string_view mark) {
        return text.find(mark) != std::string_view::npos;
    });
    static std::shared_mutex table;
    const auto alone = needsTable ? std::unique_lock(table) : std::unique_lock<std::shared_mutex>();
    const auto together = needsTable ? std::shared_lock<std::shared_mutex>() : std::shared_lock(table);
    static std::once_flag registering;
    std::call_once(registering, cmark_gfm_core_extensions_ensure_registered);
    const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
        cmark_parser_new(CMARK_OPT_FOOTNOTES | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
    for (const char* extension : {"table", "strikethrough", "autolink", "tasklist"}) {
        if (needsTable || isOneOf(extension, {"table", "tasklist"}))
            cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(extension));
    }

    const std::string_view frontMatter = frontMatterOf(text);
    const std::string blankLines(std::count(frontMatter.begin(), frontMatter.end(), '\n'), '\n');
    text.remove_prefix(frontMatter.size());
    cmark_parser_feed(parser.get(), blankLines.data(), blankLines.size());
    cmark_parser_feed(parser.get(), text.data(), text.size());
    Tree tree(cmark_parser_finish(parser.get()), cmark_node_free);
    if (needsTable)
        cmark_consolidate_text_nodes(tree.get()); // the search for web addresses splits them
    return tree;
}

std::string_view frontMatterOf(std::string_view text) {
    if (!text.starts_with("---\n"))
        return {};
    const auto end = text.find("\n---\n", 3);
    const std::string_view firstLine = text.substr(4, text.find('\n', 4) - 4);
    return end != std::string_view::npos && boost::contains(firstLine, ":") ? text.substr(0, end + 5)
                                                                            : std::string_view();
}

std::string_view kindOf(cmark_node* node) {
    return node != nullptr ? cmark_node_get_type_string(node) : "";
}

std::string_view literalOf(cmark_node* node) {
    const char* literal = cmark_node_get_literal(node);
    return literal != nullptr ? literal : "";
}

bool isFenced(cmark_node* codeBlock) {
    int length = 0;
    int offset = 0;
    char character = 0;
    return cmark_node_get_fenced(codeBlock, &length, &offset, &character) != 0;
}

std::vector<std::string_view> cellsWrittenIn(std::string_view row) {
    row = trim(row.substr(std::min(row.find_first_not_of("> \t"), row.size())));
    std::vector<std::string_view> cells;
    std::size_t start = row.starts_with('|') ? 1 : 0;
    for (auto bar = row.find('|', 1); bar < row.size() - 1; bar = row.find('|', bar + 1)) {
        if (row[bar - 1] != '\\')
            cells.push_back(Span{std::exchange(start, bar + 1), bar}.in(row));
    }
    cells.push_back(row.substr(start));
    return cells;
}

std::string plainText(cmark_node* node, bool withImageText) {
    std::string text;
    traverse(node, [&](cmark_node* part, bool) {
        const auto type = cmark_node_get_type(part);
        if (!withImageText && kindOf(cmark_node_parent(part)) == "image")
            return;
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE)
            text += literalOf(part);
        else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            text += ' ';
        else if (type == CMARK_NODE_HTML_INLINE)
            text += withoutTags(literalOf(part));
    });
    return withImageText ? std::string(trim(text)) : text;
}

} // namespace kshelf::markdown
