#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/python/syntax/layout.h"
#include "core/python/tree.h"

#include <tree_sitter/api.h>

#include <memory>
#include <optional>

extern "C" const TSLanguage* tree_sitter_python();

namespace kshelf::python {
inline namespace untyped {
namespace {

/// Copies tree-sitter's tree, which is several times larger, and stops at the first fault.
class Converter final {
public:
    Converter(std::string_view text, std::string_view flat, TSNode root)
        : m_text(text), m_flat(flat), m_cursor(ts_tree_cursor_new(root)) {}
    ~Converter() { ts_tree_cursor_delete(&m_cursor); }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;

    Result<Node> run(const std::string& path) {
        Node top;
        addCurrentTo(top, 0);
        if (m_faultOffset)
            return badInput(m_fault, path, LineIndex(m_text).lineAt(*m_faultOffset));
        return std::move(top.children.front());
    }

private:
    void addCurrentTo(Node& parent, int depth) {
        const TSNode current = ts_tree_cursor_current_node(&m_cursor);
        const char* role = ts_tree_cursor_current_field_name(&m_cursor);
        Node node{.kind = ts_node_type(current), .role = role != nullptr ? role : "", .span = spanOf(current)};
        node.text = node.span.in(m_text);
        if (depth > limits::syntaxDepth)
            return fail(node.span.begin,
                        phrase("an expression is nested deeper than the limit of {}", limits::syntaxDepth));
        if (ts_tree_cursor_goto_first_child(&m_cursor)) {
            do {
                addCurrentTo(node, depth + 1);
            } while (!m_faultOffset && ts_tree_cursor_goto_next_sibling(&m_cursor));
            ts_tree_cursor_goto_parent(&m_cursor);
        }
        if (!m_faultOffset && isFaulty(current, node))
            failSyntax(faultOffset(node));
        if (ts_node_is_named(current) || node.role.starts_with("operator"))
            parent.children.push_back(std::move(node));
    }

    /// has_error also covers a missing line end, which is no node of its own.
    static bool isFaulty(TSNode current, const Node& node) {
        const bool python2 = node.is("exec_statement") || (node.is("print_statement") && !node.at(0).is("chevron"));
        return python2 || ts_node_has_error(current) || ts_node_is_missing(current);
    }

    /// An error node can start with statements that are fine.
    static std::size_t faultOffset(const Node& node) {
        for (const Node& child : node.children) {
            if (!child.kind.ends_with("_statement") && !child.kind.ends_with("_definition"))
                return child.span.begin;
        }
        for (std::size_t i = 1; i < node.children.size(); ++i) {
            const Span gap{node.at(i - 1).span.end - node.span.begin, node.at(i).span.begin - node.span.begin};
            if (gap.in(node.text).find_first_of("\n;") == std::string_view::npos)
                return node.at(i).span.begin;
        }
        return node.span.begin;
    }

    /// Without the blanked comments that a block takes in at its end.
    Span spanOf(TSNode node) const {
        Span span{ts_node_start_byte(node), ts_node_end_byte(node)};
        if (ts_node_child_count(node) > 0 && std::string_view(ts_node_type(node)) != "string_content")
            span.end = span.begin + trimEnd(span.in(m_flat)).size();
        return span;
    }

    void failSyntax(std::size_t offset) {
        const LineIndex lines(m_text);
        fail(offset, phrase("syntax error in `{}`", shorten(trim(lines.text(lines.lineAt(offset))), 60)));
    }

    void fail(std::size_t offset, std::string cause) {
        m_faultOffset = offset;
        m_fault = std::move(cause);
    }

    std::string_view m_text;
    std::string_view m_flat;
    TSTreeCursor m_cursor;
    std::optional<std::size_t> m_faultOffset;
    std::string m_fault;
};

} // namespace

Result<Node> parse(std::string_view text, const std::string& path) {
    if (text.size() > limits::pythonMebibytes << 20U)
        return badInput(phrase("is larger than the limit of {} MiB", limits::pythonMebibytes), path);
    const Layout layout = layoutOf(text);
    for (const Layout::Statement& statement : layout.statements) {
        if (statement.fault)
            return badInput(phrase("syntax error: {}", statement.fault->cause), path,
                            LineIndex(text).lineAt(statement.fault->span.begin));
    }
    const std::string* flat = &layout.flat;
    const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
    if (!ts_parser_set_language(parser.get(), tree_sitter_python()))
        return badInput(phrase("cannot be parsed: the Python grammar does not fit this tree-sitter"), path);
    const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
        ts_parser_parse_string(parser.get(), nullptr, flat->data(), static_cast<uint32_t>(flat->size())),
        ts_tree_delete);
    return Converter(text, *flat, ts_tree_root_node(tree.get())).run(path);
}

} // namespace untyped
} // namespace kshelf::python
