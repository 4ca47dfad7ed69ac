#pragma once

#include "core/kernel/anatomy/anatomy.h"
#include "core/python/tree.h"

#include <bitset>
#include <memory>

namespace kshelf::folding {

class Scope;

/// What a value was computed from.
struct Marks {
    std::bitset<192> knobs;
    std::bitset<64> extents; ///< Open dimensions and their quotients, as `Extents` numbers them.

    Marks& operator|=(const Marks& other);
};

struct Value;
using Values = std::vector<Value>;

/// What is known of an expression without running the kernel.
struct Value {
    enum class Kind {
        Unknown,
        None,
        Integer, ///< Booleans too.
        Real,
        Text,
        List,   ///< Tuples too.
        Record, ///< A dictionary, a class, or an object with named fields.
        Function,
        Foreign,    ///< A name from another module or a builtin; `text` is its dotted path.
        Word,       ///< A name of the dialect; `text` is "MemorySpace.Vec", "DT_FP32", ...
        Annotation, ///< `text` is "Tensor" or "Ptr"; the items are its arguments.
        TileType,   ///< The items are the shape, the dtype and the space.
        Group,
        Tile,
        Tensor, ///< Or a pointer. The items are its shape.
    };
    struct Parts {
        Values items;
        Values keys;            ///< Of a record.
        std::size_t weight = 0; ///< The number of values in it, at any depth.
    };

    Kind kind = Kind::Unknown;
    long long integer = 0;
    double real = 0;
    std::string text;
    std::shared_ptr<const Parts> parts;
    Buffers buffers; ///< All that it may refer to, sorted.
    Marks marks;
    std::optional<std::size_t> dimension;     ///< Set if it is exactly one open dimension.
    const python::Node* definition = nullptr; ///< Of a function, with its decorators.
    Scope* closure = nullptr;

    static Value of(long long number);
    static Value ofReal(double number);
    static Value named(Kind kind, std::string text);
    /// Unknown if it would be too large.
    static Value compound(Kind kind, Values items, Values keys = {});
    static Value list(Values items) { return compound(Kind::List, std::move(items)); }

    bool is(Kind wanted) const { return kind == wanted; }
    bool isNumber() const { return is(Kind::Integer) || is(Kind::Real); }
    double asReal() const { return is(Kind::Real) ? real : static_cast<double>(integer); }
    std::optional<long long> asInteger() const { return is(Kind::Integer) ? std::optional(integer) : std::nullopt; }
    /// The items of a list that holds only integers.
    std::optional<std::vector<long long>> asIntegers() const;
    std::optional<bool> truth() const;

    const Values& items() const;
    const Values& keys() const;
    /// An unknown value past the end.
    const Value& item(std::size_t index) const;
    /// Null if a record has no such key.
    const Value* field(const Value& key) const;
    const Value* field(std::string_view name) const { return field(named(Kind::Text, std::string(name))); }
    std::size_t weight() const { return parts ? parts->weight : 0; }

    /// Its own marks and those of everything in it.
    Marks allMarks() const;
    Buffers allBuffers() const;
    Value markedWith(const Marks& more) const;
};

/// Integers stay below this size, so that a sum of two cannot overflow. Larger ones are unknown.
constexpr long long largestInteger = (1LL << 62) - 1;
constexpr std::size_t largestCompound = 4096;

const Value& unknownValue();
/// An unknown value that was computed from these.
Value unknownFrom(const Values& sources);
/// Whether nothing that is known tells them apart.
bool alike(const Value& a, const Value& b);
/// What is known of a value that is one or the other.
Value either(const Value& a, const Value& b);
/// Without its numbers, which a loop or a struct may change.
Value loosened(const Value& value);
/// Adds to a sorted list those that it lacks.
void addBuffers(Buffers& buffers, const Buffers& more);

/// The evaluated arguments of a call.
struct Call {
    const python::Node& node;
    Values positional;
    std::vector<std::pair<std::string, Value>> keywords;
    bool complete = true; ///< False if a `*` or `**` argument did not fold.

    /// Null if it is not given, or is `None`.
    const Value* find(std::string_view keyword, std::optional<std::size_t> position = {}) const;
    /// Unknown if it is not given.
    const Value& get(std::string_view keyword, std::optional<std::size_t> position = {}) const;
    Values all() const;
};

} // namespace kshelf::folding
