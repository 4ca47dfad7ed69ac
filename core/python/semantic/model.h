// What the names of a module mean: its scopes, their variables, and where each is bound and read.
#pragma once

#include "core/python/syntax/module.h"

#include <deque>
#include <unordered_map>

namespace kshelf::python {

struct Scope;
struct Symbol;

/// One place that gives a variable a value.
struct Binding {
    enum class Kind { Assignment, Import, Function, Class, Parameter, Deletion, Other };

    Kind kind = Kind::Other;
    const Name* name = nullptr;
    const Stmt* statement = nullptr; ///< The innermost one.
    const Scope* scope = nullptr;    ///< Where it stands: not the variable's own after `global` or `nonlocal`.
    const Expr* value = nullptr;     ///< The right side of a plain `name = value`. Else null.
    std::string qualifiedName;       ///< Of an import: "pypto_pro.language". A relative one keeps its dots.
    bool isConditional = false;      ///< Under an `if`, a loop, a `try` or a `match` of its scope.
    Span branch;                     ///< If so, the innermost such block.
};

/// One place that reads a variable.
struct Reference {
    const Name* name = nullptr;
    const Stmt* statement = nullptr; ///< The innermost one.
    const Scope* scope = nullptr;
    const Symbol* symbol = nullptr;
    const Expr* path = nullptr; ///< The name with the attributes that follow it: `pl.system.bar_all`.
    bool isCalled = false;      ///< That path is, as in `f(...)`, `f[...](...)` or `@f`.
    bool isDeferred = false;    ///< In a function or a lambda, so it is read on a call and not on import.
    bool isAnnotation = false;
    bool isQuoted = false; ///< Inside a string annotation.
};

/// A variable. A name that nothing binds, such as a builtin, is one of the module's with no bindings.
struct Symbol {
    std::string_view name;
    const Scope* scope = nullptr;
    std::size_t index = 0; ///< In its scope's `symbols`.
    std::vector<Binding> bindings;
    std::vector<Reference> references;
    /// The qualified names that its bindings give it, with an empty one for those that give none.
    std::vector<std::string> meanings;
};

struct Scope {
    enum class Kind { Module, Class, Function, Comprehension, TypeParameters };

    Kind kind = Kind::Module;
    const Node* node = nullptr; ///< Null for the module.
    const Scope* parent = nullptr;
    std::vector<const Symbol*> symbols;
    std::unordered_map<std::string_view, Symbol*> symbolsByName;

    /// Its own variable of that name, or null.
    const Symbol* find(std::string_view name) const;
};

/// The `a` of `a.b.c`. Null for any other expression.
const Name* headOf(const Expr& expression);
/// The ".b.c" of `a.b.c`.
std::string tailOf(const Expr& expression);
/// What follows `from`, with its dots.
std::string modulePathOf(const Import& import);

class SemanticModel final {
public:
    explicit SemanticModel(std::shared_ptr<const Module> module);
    SemanticModel(const SemanticModel&) = delete;
    SemanticModel& operator=(const SemanticModel&) = delete;

    const Module& module() const { return *m_module; }
    const Scope& moduleScope() const { return m_scopes.front(); }
    /// The scope of the body of a function, lambda, class or comprehension.
    const Scope& scopeOf(const Node& node) const { return *m_scopeOfNode.at(&node); }
    /// The variable that a name reads or binds, by Python's rules.
    const Symbol& symbolOf(const Name& name) const { return *m_symbolOfName[name.index]; }

    /// The modules of each `from module import *`, in source order.
    const std::vector<std::string>& starImports() const { return m_starImports; }

    /// "pypto_pro.language.load" for `dsl.load`, through imports and plain aliases; "builtins.len" for `len`.
    /// Empty for anything else, and for a name whose bindings disagree.
    /// A fallback such as `torch = None` is no disagreement. A name that nothing binds, and that is no builtin,
    /// belongs to the star import if there is just one.
    std::string qualifiedName(const Expr& expression) const;
    /// Every qualified name that the expression may have, where `qualifiedName` wants just one.
    std::vector<std::string> possibleNames(const Expr& expression) const;

    /// The binding that a read certainly sees, or null. A function sees what the scope around it binds last.
    const Binding* bindingOf(const Name& name) const { return m_bindingOfName[name.index]; }
    /// What a name was assigned, through any number of names; else the expression itself.
    const Expr& valueOf(const Expr& expression) const;
    /// The `def` or `class` that an expression names, or null.
    const Stmt* definitionOf(const Expr& expression) const;

private:
    class Builder;

    std::shared_ptr<const Module> m_module;
    std::deque<Scope> m_scopes;
    std::deque<Symbol> m_symbols;
    std::vector<const Symbol*> m_symbolOfName;
    std::vector<const Binding*> m_bindingOfName;
    std::unordered_map<const Node*, const Scope*> m_scopeOfNode;
    std::vector<std::string> m_starImports;
};

} // namespace kshelf::python
