// The operands of the IR: constants, and expressions over what only a run decides.
#pragma once

#include "core/base/lines.h"

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kshelf::ir {

// clang-format off
enum class Operator : std::uint8_t {
    Add, Subtract, Multiply, MatMul, Divide, FloorDivide, Modulo, Power, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Is, IsNot, In, NotIn,
    Min, Max,
    // With one operand:
    Plus, Negate, Invert, Not, Truth, Abs, ToInteger, ToReal,
};
// clang-format on

/// "//", "min", ...
const char* spelling(Operator op);

struct Object;
struct Term;

/// Never null, unless a comment says so. Within one `Function`, equal values are one pointer.
using Value = const Term*;
using Values = std::vector<Value>;

/// An expression with no side effect. It keeps its value until a variable or a result in it is assigned again.
struct Term {
    enum class Kind : std::uint8_t {
        Unknown, ///< `text` says why, of the code at `span`. The items are what it was computed from.
        None,
        Boolean,   ///< `integer`.
        Integer,   ///< `integer`.
        Real,      ///< `real`.
        Text,      ///< `text`.
        Name,      ///< `text`, less the DSL's module: "DT_FP32", "MemorySpace.Vec". Others are whole: "torch.half".
        List,      ///< A list or a tuple of the items.
        Record,    ///< The items under `names`. `text` is its type: "TileType", a struct's name.
        Parameter, ///< The function's parameter number `integer`.
        Extent,    ///< Axis `integer` of the tensor that is the one item, where the signature leaves it open.
        Setting,   ///< The tiling key's field or the `datatype=` name `text`, which each launch chooses.
        OnCube,    ///< True on a cube core, false on a vector core.
        Variable,  ///< The function's variable number `integer`.
        Result,    ///< What operation number `integer` last gave. One of several results is an `Item` of it.
        Operator,  ///< `op` on the items.
        Choice,    ///< The first item counts from 0 among the others, and only that one is evaluated. False is 0.
        Attribute, ///< The field `text` of the one item: of tiling data, or a tile's `valid_shape`.
        Item,      ///< The first item at the second: of an array in tiling data, of results, or a tile's slice.
        Slice,     ///< The items are `start:stop:step`.
        Group,     ///< All of tile number `integer`.
        Slot,      ///< One slot of tile number `integer`; the one item says which. A `make_tile` has slot 0.
        // These exist only while the evaluator runs:
        Sequence, ///< A collection of unknown length. The one item stands for each of its elements.
        Object,
    };

    Kind kind = Kind::Unknown;
    Operator op = Operator::Add;
    std::uint32_t weight = 1; ///< Its size as a tree, which is kept small.
    long long integer = 0;
    double real = 0;
    std::string_view text;
    std::span<const Value> items;
    std::span<const std::string_view> names;
    Span span;
    /// Null, or the named constants that it was folded from: a `Setting`, or a `List` of such origins.
    Value origin = nullptr;
    Object* object = nullptr;

    bool is(Kind wanted) const { return kind == wanted; }
    bool isName(std::string_view name) const { return is(Kind::Name) && text == name; }
    /// Whether a `Name` in a kernel is one of the DSL, and not one from elsewhere.
    bool isOfDsl() const { return is(Kind::Name) && integer != 0; }
    bool isNumber() const { return is(Kind::Integer) || is(Kind::Boolean) || is(Kind::Real); }
    /// Of a boolean too.
    std::optional<long long> asInteger() const;
    std::optional<double> asReal() const;
    /// The items of a list that holds only integers.
    std::optional<std::vector<long long>> asIntegers() const;
    /// Null if a record has no such field.
    Value field(std::string_view name) const;
    std::span<const Value> alternatives() const { return items.subspan(1); }
};

using Kind = Term::Kind;

/// Whether they are the same expression. No two unknowns are.
bool same(Value a, Value b);

/// Owns terms, and the lists and texts that they view.
class Terms final {
public:
    /// Copies the term, its `items` and its `names`, but no text.
    Value make(Term term);
    Value make(Term term, std::initializer_list<Value> items);
    std::string_view keep(std::string_view text);

    Value none() { return make({.kind = Kind::None}); }
    Value boolean(bool value) { return make({.kind = Kind::Boolean, .integer = value ? 1 : 0}); }
    Value integer(long long value) { return make({.kind = Kind::Integer, .integer = value}); }
    Value real(double value) { return make({.kind = Kind::Real, .real = value}); }
    Value text(std::string_view value) { return make({.kind = Kind::Text, .text = keep(value)}); }
    Value name(std::string_view value) { return make({.kind = Kind::Name, .text = keep(value)}); }
    Value list(std::span<const Value> items) { return make({.kind = Kind::List, .items = items}); }

private:
    template <typename T>
    std::span<const T> copy(std::span<const T> items);

    std::pmr::monotonic_buffer_resource m_arena;
};

} // namespace kshelf::ir
