#pragma once

#include "core/python/tree.h"

#include <map>

namespace kshelf::python {
inline namespace untyped {

struct ImportedName {
    std::string bound;   ///< The name it binds; "*" for a star import.
    std::string meaning; ///< What that name stands for: "pypto_pro.language" for `pl`.
    std::string loads;   ///< The full dotted path: "a.b" for `import a.b`, which binds only `a`.
    std::string text;    ///< As written: "pypto_pro.language as pl".
};

struct Import {
    std::string from; ///< Empty for a plain `import`.
    std::vector<ImportedName> names;

    bool isFuture() const { return from == "__future__"; }
    bool isStar() const { return !names.empty() && names.front().bound == "*"; }
};

/// An import with no names for any other statement.
Import importOf(const Node& statement);

/// What the imports of a module make its names mean, so that code is judged by what it calls, not by its spelling.
class Aliases final {
public:
    /// A star import from one of `knownModules` is taken to supply the names that nothing else explains.
    Aliases(const Node& module, const std::vector<std::string>& knownModules);

    /// "pypto_pro.language.jit" for "pl.jit". A name that no import explains stays as it is.
    std::string resolve(std::string_view dotted) const;
    std::string resolve(const Node& expression) const { return resolve(dottedName(expression)); }

private:
    std::map<std::string, std::string, std::less<>> m_meanings;
    std::string m_starModule;
};

} // namespace untyped
} // namespace kshelf::python
