// Makes typed expressions from tree-sitter's nodes, and corrects what its grammar groups unlike Python.
#pragma once

#include "core/python/syntax/concrete.h"
#include "core/python/syntax/layout.h"
#include "core/python/syntax/module.h"

#include <algorithm>

namespace kshelf::python {

/// Its functions throw a `Fault` for what the grammar takes but Python does not.
class ExpressionBuilder {
public:
    ExpressionBuilder(Module& module, ConcreteParser& parser) : m_module(module), m_parser(parser) {}

    const Expr* expression(const ConcreteNode& node);
    /// Null for null.
    const Expr* optional(const ConcreteNode* node) { return node != nullptr ? expression(*node) : nullptr; }
    /// The only node, or a tuple of those between the commas.
    const Expr* sequence(std::span<const ConcreteNode> nodes);
    /// Something that can be assigned to.
    const Expr* target(const ConcreteNode& node);
    /// With its strings read as expressions too. Null for null.
    const Expr* annotation(const ConcreteNode* node);
    /// `value as target`, where the target is optional.
    WithItem aliased(const ConcreteNode& node);
    const Name* name(Span span);
    List<Parameter> parameters(const ConcreteNode& list);
    void arguments(const ConcreteNode& list, Exprs& positional, List<Keyword>& keywords);
    static BinaryOperator binaryOperator(std::string_view spelled);

    [[noreturn]] static void reject(Span span) { throw Fault{span, {}}; }
    [[noreturn]] static void rejectAsTooDeep(Span span);

    template <typename T>
    T* make(Span span) {
        T* node = allocator().new_object<T>();
        node->span = span;
        return node;
    }

    template <typename T>
    List<T> store(const std::vector<T>& items) {
        T* copy = items.empty() ? nullptr : allocator().allocate_object<T>(items.size());
        std::uninitialized_copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }

    std::string_view storeText(std::string_view text);
    std::string_view textOf(const ConcreteNode& node) const { return node.span.in(m_module.text); }

private:
    using Handler = const Expr* (ExpressionBuilder::*)(const ConcreteNode&);

    std::pmr::polymorphic_allocator<> allocator() { return &m_module.arena; }

    const Expr* identifier(const ConcreteNode& node) { return name(node.span); }
    const Expr* inner(const ConcreteNode& node) { return expression(node.parts().front()); }
    const Expr* constant(const ConcreteNode& node);
    const Expr* string(const ConcreteNode& node);
    void addField(const ConcreteNode& field, FormattedString& string, std::vector<const Expr*>& parts);
    const Expr* quotedIn(std::span<const ConcreteNode> literals);
    const Expr* attribute(const ConcreteNode& node);
    const Expr* subscript(const ConcreteNode& node);
    const Expr* slice(const ConcreteNode& node);
    const Expr* call(const ConcreteNode& node);
    const Expr* starred(const ConcreteNode& node);
    const Expr* unary(const ConcreteNode& node);
    const Expr* binary(const ConcreteNode& node);
    const Expr* bitwiseChain(const ConcreteNode& node);
    const Expr* boolean(const ConcreteNode& node);
    const Expr* comparison(const ConcreteNode& node);
    const Expr* conditional(const ConcreteNode& node);
    const Expr* named(const ConcreteNode& node);
    const Expr* lambda(const ConcreteNode& node);
    const Expr* collection(const ConcreteNode& node);
    const Expr* dictionary(const ConcreteNode& node);
    const Expr* comprehension(const ConcreteNode& node);
    const Expr* awaited(const ConcreteNode& node);
    const Expr* yielded(const ConcreteNode& node);
    const Expr* asPattern(const ConcreteNode& node);
    const Expr* hoistStar(Expr* outer, const Expr*& first);

    Module& m_module;
    ConcreteParser& m_parser;
    bool m_inAnnotation = false;
    const Expr** m_alias = nullptr; ///< Where the target of an `as` goes, where one may stand.
};

} // namespace kshelf::python
