#pragma once

#include "core/deliver/audit/trace.h"
#include "core/python/tree.h"

#include <map>

namespace kshelf::audit {

struct Object;

/// One thing that an expression may stand for.
struct Atom {
    enum class Kind {
        Unknown, ///< `name` says where it came from. With an `object`, it is an attribute of that object's elements.
        None,
        Number, ///< `name` is a literal's text.
        Plain,  ///< Any other host data: a string (`name` is a literal's content), a dtype, a logger.
        Stream,
        Tensor, ///< `name` identifies an allocation.
        Sequence,
        Mapping,
        Instance,
        Function, ///< `object` is its closure.
        Partial,  ///< A function (the object's elements) with some arguments bound.
        Class,
        Jit,      ///< The decorator with its options; `name` is the dialect.
        Kernel,   ///< `name` is the dialect.
        Launcher, ///< A kernel (the object's elements) with its brackets.
        External, ///< Imported or built in; `name` is its full dotted name.
    };

    Kind kind = Kind::Unknown;
    std::string name;
    const python::Node* node = nullptr;
    Object* object = nullptr;

    bool is(Kind wanted) const { return kind == wanted; }
    bool operator==(const Atom&) const = default;
};

using Kind = Atom::Kind;
/// Everything that an expression may stand for.
using Value = std::vector<Atom>;
using Fields = std::map<std::string, Value, std::less<>>;

/// A scope, or the inside of a container, a class or an instance.
struct Object {
    Fields fields;
    std::vector<Value> items; ///< In order; only if `exact`.
    bool exact = false;
    Value elements; ///< All that it may hold.
    std::string member;
    Object* parent = nullptr;
    bool isClass = false;

    /// After a change, positions are no longer known.
    void absorb(const Value& more);
};

struct CallArguments {
    std::vector<Value> positional;
    Strings texts; ///< Of the positional ones, where they are written out.
    Fields keywords;
    bool open = false; ///< A `*` or `**` of unknown length supplies more, each of which is one of `rest`.
    Value rest;
    bool fromCaller = false; ///< The wrapper's own caller supplies the others.

    const Value& at(std::size_t index) const;
    Value all() const;
};

inline Value valueOf(Kind kind, std::string name = {}) {
    return {Atom{.kind = kind, .name = std::move(name)}};
}

void merge(Value& into, const Value& more);
bool mayBe(const Value& value, Kind kind);
/// A tensor, and nothing that the same code would be harmless on.
bool isTensor(const Value& value);
/// The tensors in it, however deep.
Value tensorsIn(const Value& value);
Sort sortOf(const Value& value);
/// For a literal `True`, `False` or `None`.
std::optional<bool> truthOf(const Value& value);

} // namespace kshelf::audit
