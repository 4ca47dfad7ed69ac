#include "core/python/syntax/concrete.h"

#include "core/base/input_limits.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <stdexcept>

extern "C" const TSLanguage* tree_sitter_python();

namespace kshelf::python {
namespace {

struct Copier {
    TSTreeCursor& cursor;
    std::pmr::polymorphic_allocator<> allocator;
    std::size_t offset = 0;

    void copy(ConcreteNode& node, int depth) {
        const TSNode current = ts_tree_cursor_current_node(&cursor);
        node = {.type = ts_node_type(current),
                .span = {offset + ts_node_start_byte(current), offset + ts_node_end_byte(current)},
                .isNamed = ts_node_is_named(current),
                .hasError = ts_node_has_error(current),
                .isTooDeep = depth > limits::syntaxDepth};
        const std::size_t count = ts_node_child_count(current);
        if (count == 0 || node.isTooDeep)
            return;
        auto* children = allocator.allocate_object<ConcreteNode>(count);
        std::size_t copied = 0;
        if (ts_tree_cursor_goto_first_child(&cursor)) {
            do {
                copy(*std::construct_at(children + copied), depth + 1);
                node.isTooDeep = node.isTooDeep || children[copied].isTooDeep;
            } while (++copied < count && ts_tree_cursor_goto_next_sibling(&cursor));
            ts_tree_cursor_goto_parent(&cursor);
        }
        node.children = {children, copied};
    }
};

} // namespace

const ConcreteNode* ConcreteNode::find(std::string_view wanted) const {
    const auto found = std::ranges::find(children, wanted, &ConcreteNode::type);
    return found != children.end() ? &*found : nullptr;
}

const ConcreteNode* ConcreteNode::after(std::string_view wanted) const {
    const ConcreteNode* found = find(wanted);
    return found != nullptr && found != &children.back() ? found + 1 : nullptr;
}

ConcreteParser::ConcreteParser() : m_parser(ts_parser_new(), ts_parser_delete) {
    if (!ts_parser_set_language(m_parser.get(), tree_sitter_python()))
        throw std::logic_error("the Python grammar does not fit this tree-sitter");
}

const ConcreteNode& ConcreteParser::parse(std::string_view text, std::size_t offset) {
    const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
        ts_parser_parse_string(m_parser.get(), nullptr, text.data(), static_cast<uint32_t>(text.size())),
        ts_tree_delete);
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
    const std::unique_ptr<TSTreeCursor, decltype(&ts_tree_cursor_delete)> owner(&cursor, ts_tree_cursor_delete);
    Copier copier{cursor, &m_arena, offset};
    auto* root = copier.allocator.new_object<ConcreteNode>();
    copier.copy(*root, 0);
    return *root;
}

std::size_t firstErrorIn(const ConcreteNode& node) {
    const auto faulty = std::ranges::find_if(node.children, &ConcreteNode::hasError);
    return faulty != node.children.end() ? firstErrorIn(*faulty) : node.span.begin;
}

} // namespace kshelf::python
