#pragma once

#include "core/base/lines.h"
#include "core/base/result.h"

namespace kshelf::python {
inline namespace untyped {

/// A syntax node, with the kind and field names of the tree-sitter-python grammar.
/// Punctuation and keywords are left out, except operators. It views the parsed text.
struct Node {
    std::string_view kind;
    std::string_view role; ///< The field that it fills in its parent, if any.
    std::string_view text;
    Span span;
    std::vector<Node> children;

    bool is(std::string_view wanted) const { return kind == wanted; }
    explicit operator bool() const { return !kind.empty(); }
    /// The first child in that role, or an empty node.
    const Node& operator[](std::string_view wantedRole) const;
    /// The child at that position, or an empty node.
    const Node& at(std::size_t index) const;
};

const Node& emptyNode();

/// The module. A syntax error names `path` and its line. Depth is limited, so a tree is safe to recurse over.
Result<Node> parse(std::string_view text, const std::string& path);

/// Calls `visitor` on the node and all below it, in source order.
template <typename Visitor>
void walk(const Node& node, const Visitor& visitor) {
    visitor(node);
    for (const Node& child : node.children)
        walk(child, visitor);
}

/// The function or class of a statement, without its decorators; else the statement itself.
const Node& undecorated(const Node& statement);
/// The assignment, call or other expression that makes up a statement; else an empty node.
const Node& expressionOf(const Node& statement);
/// "a.b.c" for a chain of attributes on a name; else empty.
std::string dottedName(const Node& expression);
/// The value of `keyword=` in a call, or an empty node.
const Node& keywordArgument(const Node& call, std::string_view keyword);
std::vector<const Node*> positionalArguments(const Node& call);
/// The name in one item of a parameter list; an empty node for `*` and `/`.
const Node& parameterName(const Node& parameter);
/// The text between the quotes of a plain string literal; else empty.
std::string_view stringContent(const Node& expression);
bool isDocstring(const Node& statement);

} // namespace untyped
} // namespace kshelf::python
