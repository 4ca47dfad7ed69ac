#pragma once

#include "core/base/text.h"
#include "core/python/tree.h"

namespace kshelf::python {
inline namespace untyped {

/// One use of a name that the statement does not bind in a scope of its own.
struct Use {
    std::string path; ///< The name with the attributes that follow it: "pl.system.bar_all".
    std::size_t offset = 0;
    bool called = false;   ///< `f(...)`, `f[...](...)` or `@f`.
    bool deferred = false; ///< In a function's body, so it runs on a call and not with the statement.

    std::string_view name() const { return std::string_view(path).substr(0, path.find('.')); }
};

/// A change to the object behind such a name: `T[k] = v`, `T.x = v` or a statement `T.method(...)`.
struct Change {
    std::string path;   ///< The object: "os.environ".
    std::string method; ///< Empty for an assignment.
    bool deferred = false;
    bool rebinds = false; ///< An assignment to a name declared `global`.

    std::string_view name() const { return std::string_view(path).substr(0, path.find('.')); }
};

/// How one statement meets the scope it stands in, by Python's scoping rules.
struct Names {
    Strings binds;
    std::vector<Use> reads;
    std::vector<Change> changes;
    bool changesParameter = false;
};

Names namesOf(const Node& statement);

/// A function's parameters and every name its body binds.
Strings localsOf(const Node& function);

} // namespace untyped
} // namespace kshelf::python
