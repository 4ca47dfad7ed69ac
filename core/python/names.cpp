#include "core/python/names.h"

#include "core/base/algorithms.h"
#include "core/python/imports.h"

#include <set>

namespace kshelf::python {
inline namespace untyped {
namespace {

using NameSet = std::set<std::string_view>;

struct Scope {
    enum class Kind { Outer, Function, Class, Comprehension };

    Kind kind = Kind::Outer;
    std::set<std::string, std::less<>> bound;
    NameSet parameters;
    NameSet global;
    NameSet nonlocal;
    std::vector<Use> reads;
    std::vector<Change> changes;

    bool owns(std::string_view name) const {
        return bound.contains(name) && !global.contains(name) && !nonlocal.contains(name);
    }
};

/// Collects uses scope by scope. Closing a scope passes on those that it does not own.
class Resolver final {
public:
    Names statement(const Node& node) {
        m_scopes.emplace_back();
        visit(node);
        Scope& outer = m_scopes.back();
        Names names{{outer.bound.begin(), outer.bound.end()},
                    std::move(outer.reads),
                    std::move(outer.changes),
                    m_changesParameter};
        append(names.reads, m_globalReads);
        return names;
    }

    Strings locals(const Node& function) {
        m_scopes.emplace_back();
        openFunction(function);
        Strings names;
        for (const std::string& name : scope().bound) {
            if (scope().owns(name))
                names.push_back(name);
        }
        return names;
    }

private:
    Scope& scope() { return m_scopes.back(); }

    bool deferred() const {
        return anyOf(m_scopes, [](const Scope& open) { return open.kind == Scope::Kind::Function; });
    }

    void visitChildren(const Node& node) {
        for (const Node& child : node.children)
            visit(child);
    }

    void visit(const Node& node) {
        if (isOneOf(node.kind, {"identifier", "attribute"}))
            return read(node, false);
        if (node.is("call"))
            return call(node);
        if (node.is("keyword_argument"))
            return visit(node["value"]);
        if (isOneOf(node.kind, {"assignment", "augmented_assignment", "for_statement"}))
            return assignment(node);
        if (node.is("expression_statement"))
            noteMethodCall(node.at(0));
        if (!visitScopeOwner(node) && !visitBinder(node))
            visitChildren(node);
    }

    bool visitScopeOwner(const Node& node) {
        if (isOneOf(node.kind, {"function_definition", "lambda"})) {
            bind(node["name"]);
            openFunction(node);
        } else if (node.is("class_definition")) {
            bind(node["name"]);
            visit(node["superclasses"]);
            open(Scope::Kind::Class, node);
            visit(node["body"]);
        } else if (node.kind.ends_with("_comprehension") || node.is("generator_expression")) {
            openComprehension(node);
        } else {
            return false;
        }
        close();
        return true;
    }

    bool visitBinder(const Node& node) {
        if (node.is("decorator")) {
            read(node.at(0), true);
        } else if (node.is("member_type")) {
            visit(node.at(0));
        } else if (node.is("as_pattern_target")) {
            bindTarget(node.children.empty() ? node : node.at(0));
        } else if (node.is("named_expression")) {
            namedExpression(node);
        } else if (node.is("case_pattern")) {
            pattern(node);
        } else if (node.is("type_alias_statement")) {
            bind(parameterName(node["left"]));
            visit(node["right"]);
        } else if (isOneOf(node.kind, {"global_statement", "nonlocal_statement"})) {
            for (const Node& name : node.children)
                (node.is("global_statement") ? scope().global : scope().nonlocal).insert(name.text);
        } else if (node.is("delete_statement")) {
            deletion(node.at(0));
        } else if (node.kind.find("import") != std::string_view::npos) {
            for (const ImportedName& name : importOf(node).names)
                scope().bound.insert(name.bound);
        } else {
            return false;
        }
        return true;
    }

    void read(const Node& node, bool called) {
        Use use{dottedName(node), node.span.begin, called, deferred()};
        if (use.path.empty())
            return visit(node.is("attribute") ? node["object"] : node);
        // A class body sees the names it has bound so far; the functions in it see none of them.
        if (scope().kind != Scope::Kind::Class || !scope().owns(use.name()))
            scope().reads.push_back(std::move(use));
    }

    void call(const Node& node) {
        const Node& function = node["function"];
        const bool subscripted = function.is("subscript");
        read(subscripted ? function["value"] : function, true);
        for (std::size_t i = 1; subscripted && i < function.children.size(); ++i)
            visit(function.at(i));
        visit(node["arguments"]);
    }

    void assignment(const Node& node) {
        const Node& target = node["left"];
        if (node.is("augmented_assignment") && target.is("identifier"))
            read(target, false);
        for (const Node& child : node.children) {
            if (&child != &target)
                visit(child);
        }
        // A bare annotation gives the name no value.
        if (node["right"] || scope().kind == Scope::Kind::Function)
            bindTarget(target);
    }

    void deletion(const Node& target) {
        if (target.is("identifier"))
            return read(target, false);
        if (isOneOf(target.kind, {"attribute", "subscript"}))
            return bindTarget(target);
        for (const Node& part : target.children)
            deletion(part);
    }

    void bind(const Node& name) {
        if (name)
            scope().bound.emplace(name.text);
    }

    void bindTarget(const Node& target) {
        if (isOneOf(target.kind, {"attribute", "subscript"})) {
            noteChange(target.at(0), {});
            visit(target);
        } else if (target.children.empty()) {
            bind(target);
        } else {
            for (const Node& part : target.children)
                bindTarget(part);
        }
    }

    void noteMethodCall(const Node& expression) {
        const Node& function = expression["function"];
        if (expression.is("call") && function.is("attribute"))
            noteChange(function["object"], function["attribute"].text);
    }

    void noteChange(const Node& object, std::string_view method) {
        if (std::string path = dottedName(object); !path.empty())
            scope().changes.push_back({std::move(path), std::string(method), deferred()});
        else if (isOneOf(object.kind, {"attribute", "subscript"}))
            noteChange(object.at(0), method);
    }

    /// `:=` binds in the scope around a comprehension.
    void namedExpression(const Node& node) {
        auto owner = m_scopes.rbegin();
        while (owner->kind == Scope::Kind::Comprehension)
            ++owner;
        owner->bound.emplace(node["name"].text);
        visit(node["value"]);
    }

    /// In a `case`, a bare name captures; a dotted one and a class are read.
    void pattern(const Node& node, bool namesClass = false) {
        if (node.is("identifier"))
            return bind(node);
        if (node.is("dotted_name") && (namesClass || node.children.size() > 1))
            return read(node.at(0), false);
        for (std::size_t i = node.is("keyword_pattern") ? 1 : 0; i < node.children.size(); ++i)
            pattern(node.at(i), i == 0 && node.is("class_pattern"));
    }

    void open(Scope::Kind kind, const Node& owner) {
        m_scopes.push_back({.kind = kind});
        for (const Node& typeParameter : owner["type_parameters"].children)
            bind(parameterName(typeParameter));
    }

    void openFunction(const Node& function) {
        for (const Node& parameter : function["parameters"].children) {
            visit(parameter["type"]);
            visit(parameter["value"]);
        }
        visit(function["return_type"]);
        // The function's type parameters are visible in the annotations just read.
        for (const Node& typeParameter : function["type_parameters"].children) {
            std::erase_if(scope().reads, [&](const Use& use) {
                return function.span.holds(use.offset) && use.name() == parameterName(typeParameter).text;
            });
        }
        open(Scope::Kind::Function, function);
        for (const Node& parameter : function["parameters"].children) {
            bind(parameterName(parameter));
            scope().parameters.insert(parameterName(parameter).text);
        }
        visit(function["body"]);
    }

    /// The first iterable belongs to the scope outside.
    void openComprehension(const Node& node) {
        const Node& firstIterable = node.at(1)["right"];
        visit(firstIterable);
        open(Scope::Kind::Comprehension, node);
        for (const Node& part : node.children) {
            if (!part.is("for_in_clause"))
                visit(part);
            else if (&part == &node.at(1))
                bindTarget(part["left"]);
            else
                assignment(part);
        }
    }

    void close() {
        const Scope closed = std::move(scope());
        m_scopes.pop_back();
        const bool isClass = closed.kind == Scope::Kind::Class;
        for (const Use& use : closed.reads) {
            if (isClass || !closed.owns(use.name()))
                (closed.global.contains(use.name()) ? m_globalReads : scope().reads).push_back(use);
        }
        for (const Change& change : closed.changes) {
            m_changesParameter = m_changesParameter || closed.parameters.contains(change.name());
            if (!closed.owns(change.name()))
                scope().changes.push_back(change);
        }
        for (const auto name : closed.global) {
            if (closed.bound.contains(name))
                m_scopes.front().changes.push_back({std::string(name), {}, !isClass || deferred(), true});
        }
    }

    std::vector<Scope> m_scopes;
    std::vector<Use> m_globalReads;
    bool m_changesParameter = false;
};

} // namespace

Names namesOf(const Node& statement) {
    return Resolver().statement(statement);
}

Strings localsOf(const Node& function) {
    return Resolver().locals(function);
}

} // namespace untyped
} // namespace kshelf::python
