// tree-sitter's tree, copied into plain nodes. Only this folder knows the grammar's names.
#pragma once

#include "core/base/lines.h"

#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>

struct TSParser;

namespace kshelf::python {

struct ConcreteNode {
    std::string_view type; ///< The grammar's name for it. That of a keyword or punctuation is its text.
    Span span;
    std::span<const ConcreteNode> children;
    bool isNamed = false;
    bool hasError = false;
    bool isTooDeep = false; ///< Some nodes below it are past the depth limit, and were not copied.

    const ConcreteNode& operator[](std::size_t index) const { return children[index]; }
    /// The children that are no keyword or punctuation.
    auto parts() const { return children | std::views::filter(&ConcreteNode::isNamed); }
    /// The first child of that type, or null.
    const ConcreteNode* find(std::string_view wanted) const;
    /// The child that follows the first of that type, or null.
    const ConcreteNode* after(std::string_view wanted) const;
};

class ConcreteParser final {
public:
    ConcreteParser();

    /// The tree lives as long as the parser. `offset` is added to every position in it.
    const ConcreteNode& parse(std::string_view text, std::size_t offset = 0);

private:
    std::unique_ptr<TSParser, void (*)(TSParser*)> m_parser;
    std::pmr::monotonic_buffer_resource m_arena;
};

/// Where the first error of a tree that has one starts.
std::size_t firstErrorIn(const ConcreteNode& node);

} // namespace kshelf::python
