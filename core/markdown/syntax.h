#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// cmark-gfm's tree, for the files of this folder only.
namespace kshelf::markdown {

using Tree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// With GitHub's extensions. Front matter is skipped; line numbers still count it.
Tree parseTree(std::string_view text);

/// The front matter with both its `---` lines, or nothing.
std::string_view frontMatterOf(std::string_view text);

/// "table", "link", "text", ...: extensions have names but no constants.
std::string_view kindOf(cmark_node* node);
std::string_view literalOf(cmark_node* node);
bool isFenced(cmark_node* codeBlock);
/// A table row's cells as they are written. The tree has padded or cut them to the table's width.
std::vector<std::string_view> cellsWrittenIn(std::string_view row);
/// The words of a node, without markup.
std::string plainText(cmark_node* node, bool withImageText = true);

/// Calls `visitor(node, entering)` without recursion, since quotes and lists nest without limit.
/// A node that cannot have children is only entered.
template <typename Visitor>
void traverse(cmark_node* root, Visitor visitor) {
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> iterator(cmark_iter_new(root), cmark_iter_free);
    for (auto event = cmark_iter_next(iterator.get()); event != CMARK_EVENT_DONE;
         event = cmark_iter_next(iterator.get()))
        visitor(cmark_iter_get_node(iterator.get()), event == CMARK_EVENT_ENTER);
}

} // namespace kshelf::markdown
