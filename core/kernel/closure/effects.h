// What running a module's code may do to the objects that its variables hold.
#pragma once

#include "core/python/semantic/model.h"

#include <map>
#include <set>

namespace kshelf::closure {

/// A variable. Of an imported one, it is the attribute that `tail` spells: `os` with ".environ".
struct Place {
    const python::Symbol* symbol = nullptr;
    std::string tail;

    auto operator<=>(const Place&) const = default;
};

enum class Certainty { None, Possible, Certain };

struct Effect {
    enum class Kind {
        Change,   ///< Of the object: `T[k] = v`, `T.append(v)`, or passing it to code that cannot be seen.
        Rebind,   ///< Of the variable itself, from elsewhere: under `global`, or as `module.name = v`.
        Pass,     ///< To `parameter`, of a function of this module.
        Call,     ///< It is called, or handed to something that may call it.
        BareCall, ///< A call of an imported function whose result is dropped, so it is made for its effects.
    };

    Kind kind = Kind::Change;
    Certainty certainty = Certainty::Possible;
    std::size_t offset = 0;
    const python::Symbol* runner = nullptr; ///< The function or class that must be called for it. Null on import.
    const python::Symbol* parameter = nullptr;
};

/// A variable that may reach the object of another.
struct Holder {
    enum class Kind {
        Alias,  ///< `a = b`, `a = b[i]`, or a function that returns it.
        Part,   ///< `a = [b]`, `a = f(b)`.
        Result, ///< `a = b()`.
    };

    Place place;
    Kind kind = Kind::Alias;
};

struct Effects {
    std::multimap<Place, Effect> on;
    std::multimap<Place, Holder> holders;
    std::set<Place> imported;      ///< The places of those two that are imported.
    std::vector<Effect> onAnyName; ///< `exec`, and changes through `globals()` to a name that is not spelt out.

    /// How surely a function changes what is passed for this parameter.
    Certainty changeOf(const python::Symbol& parameter) const;
};

/// It ignores the order of statements, and the bodies of jit functions, which do not run on the host.
Effects effectsOf(const python::SemanticModel& model);

bool isImported(const python::Symbol& symbol);

} // namespace kshelf::closure
