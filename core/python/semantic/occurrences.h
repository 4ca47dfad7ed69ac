// The first step towards a semantic model: a module's scopes, and each use of a name in the order of evaluation.
#pragma once

#include "core/python/semantic/model.h"

namespace kshelf::python {

struct Occurrence {
    enum class Kind {
        Read,
        Bind,
        Annotate, ///< `name: type`, which makes a local but gives it no value.
        Global,
        Nonlocal,
    };

    Kind kind = Kind::Read;
    const Name* name = nullptr;
    const Stmt* statement = nullptr;
    Scope* scope = nullptr;
    Scope* owner = nullptr; ///< Where it binds: `:=` does so outside its comprehension.
    Binding::Kind binding = Binding::Kind::Other;
    const Expr* value = nullptr;
    const Alias* alias = nullptr;
    Span branch; ///< The innermost conditional block around it in its scope; empty if there is none.
    bool isInLoop = false;
    const Expr* path = nullptr; ///< This and the rest are as in `Reference`.
    bool isCalled = false;
    bool isDeferred = false;
    bool isAnnotation = false;
    bool isQuoted = false;
};

struct Occurrences {
    std::vector<Occurrence> names;
    std::vector<const Import*> starImports;
};

/// Adds the module's scope, and then all others, to `scopes`.
Occurrences occurrencesIn(const Module& module, std::deque<Scope>& scopes);

} // namespace kshelf::python
