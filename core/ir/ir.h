// A function as plain data: what is left of its source once constants are folded and helpers are inlined.
#pragma once

#include "core/ir/device.h"
#include "core/ir/value.h"

#include <memory>
#include <string>

namespace kshelf::python {
struct Module;
}

namespace kshelf::ir {

struct Dimension {
    enum class Kind {
        Fixed,
        Dynamic,
        Static, ///< Any size; each one is compiled on its own.
        Rest,   ///< A final `...`.
        Unknown,
    };

    Kind kind = Kind::Unknown;
    long long size = 0; ///< If fixed.
};

struct TilingField {
    std::string name;
    std::string dtype;   ///< "int64", "fp32" or "bool". Empty if its annotation is none of a tiling class.
    long long count = 0; ///< Of an array; 0 for one value.
};

struct Parameter {
    enum class Kind { Tensor, Pointer, Scalar, Tiling, Unknown };

    std::string name;
    Span span; ///< Of its name.
    Kind kind = Kind::Unknown;
    std::string dtype; ///< "fp32". Empty if unknown.
    std::vector<Dimension> shape;
    std::string layout;    ///< "NZ", "DN", ...; empty if the annotation gives none.
    std::string direction; ///< "Input" or "Output", if the annotation says so.
    std::vector<TilingField> fields;

    bool isMemory() const { return kind == Kind::Tensor || kind == Kind::Pointer; }
};

struct Slot {
    std::optional<long long> address;
    std::vector<long long> mutexIds; ///< Empty if it has none, if they do not fold, or if the compiler picks them.

    bool operator==(const Slot&) const = default;
};

/// One `make_tile`, or one `make_tile_group` with all its slots.
struct Tile {
    std::string name;            ///< Unique in the function.
    std::size_t declaration = 0; ///< The operation, whose arguments have the rest: `fwd_ids`, `size`, ...
    Value type = nullptr;        ///< The `TileType` record, with `layout`, `pad`, ...; or an unknown.
    bool isGroup = false;
    Space space = Space::Unknown;
    std::vector<long long> shape;   ///< Empty if unknown.
    std::string dtype;              ///< Empty if unknown.
    std::optional<long long> bytes; ///< Of one slot.
    std::vector<Slot> slotList;     ///< Empty if their number is unknown. Qt takes the name `slots`.
    bool hasMutex = false;
    bool picksMutexIds = false; ///< `mutex_ids="auto"`: each slot has an id that no other has.

    bool isPlaced() const;
};

/// What an operation does with an argument.
enum class Role {
    Unknown, ///< The table lacks the operation, or has no parameter for the argument.
    Option,  ///< A scalar, an offset, a mode or a register: no memory.
    Read,
    Write,
    ReadWrite,
    Scratch,
    Described, ///< A tile or tensor whose data is not touched, as by `set_validshape`.
    Viewed,    ///< The result refers to the same memory, as with `make_tensor`.
};

struct Argument {
    std::string_view keyword; ///< Empty for a positional one.
    Value value = nullptr;
    Span span;                  ///< Of the value as written.
    std::string_view parameter; ///< From the operation table; else the keyword.
    Role role = Role::Unknown;
};

struct OperationInfo;

/// One call of the DSL. `x[i]` is a `getval`, and `x[i] = v` a `setval`.
/// Scalar `min` and `max`, `range`, sections, structs and a group's `next()` are folded away, and are none.
struct Operation {
    std::string_view name;   ///< "load", "vf.add", "system.sync_src".
    std::string_view partOf; ///< "gemm", if the source calls that and the compiler expands it into this and more.
    std::vector<Argument> arguments;
    bool hasAllArguments = true; ///< False if a `*` or `**` argument did not fold.
    Span span;
    Span nameSpan;  ///< The last word of the called name.
    Values targets; ///< What the registers that a `vf` call is assigned to held before: `None` for a new one.
    Section section = Section::None;
    std::optional<std::size_t> call;     ///< The innermost inlined call that it stands in.
    const OperationInfo* info = nullptr; ///< Null if the table lacks it.
    std::optional<Pipe> pipe;

    /// By the parameter's name. Null if it is not given, or is `None`.
    const Argument* find(std::string_view parameter) const;
};

/// A helper, inlined at one place.
struct Call {
    enum class Kind { Helper, VectorFunction, SimtFunction, Stage };

    Kind kind = Kind::Helper;
    std::string_view name;
    Span span;
    std::vector<Argument> arguments; ///< As written. Of a SIMT launch: its `args`, then the keyword `threads`.
    std::optional<std::size_t> parent;
};

/// A loop's counter, or a value that is carried from one round to the next or out of a helper.
struct Variable {
    std::string_view name;
    Values sources; ///< All that is ever assigned to it. For a counter: start, stop and step.
    bool isCounter = false;
};

struct Assignment {
    std::size_t variable = 0;
    Value value = nullptr;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
    enum class Kind {
        Operation, ///< Operation number `index`.
        Assign,    ///< Evaluates all `assignments`, then stores them.
        If,        ///< `body` if `condition` holds, else `orElse`.
        For,       ///< `body` for each value of the counter, variable number `index`.
        While,     ///< `body` until a `Break`.
        Section,   ///< `body`, on the cores of `section` alone.
        Call,      ///< `body` is that of call number `index`.
        Break,
        Continue,
        Return, ///< Leaves the innermost `Call`, or else the function.
        Raise,
    };

    Kind kind = Kind::Operation;
    Span span;
    std::size_t index = 0;
    Value condition = nullptr;
    Section section = Section::None;
    std::vector<Assignment> assignments;
    Block body;
    Block orElse;
};

/// Something that the evaluator could not follow.
struct Gap {
    Span span;
    std::string reason;
    bool hidesCode = false; ///< Code was skipped, which may hold more tiles, operations and sync.
    Values escaped;         ///< What that code was given, and may read or write.
};

/// A value that the tiles depend on, for which the user may try another.
struct Setting {
    enum class Kind { Constant, TilingKey, Datatype };

    std::string name;
    Kind kind = Kind::Constant;
    std::string value;                ///< Empty if the source leaves it open.
    std::vector<std::string> choices; ///< Empty if any integer will do.
};

struct Function {
    std::string name;
    Span nameSpan;
    std::vector<Parameter> parameters;
    Value options = nullptr; ///< The keywords of `jit`, as a record.
    std::vector<Tile> tiles;
    std::vector<Operation> operations; ///< In the order of `body`.
    std::vector<Call> calls;
    std::vector<Variable> variables;
    Block body;
    Value result = nullptr; ///< What it returns.
    std::vector<Gap> gaps;  ///< In source order.
    std::vector<Setting> settings;
    std::shared_ptr<const python::Module> source;
    std::shared_ptr<Terms> terms;

    /// No gap hides code.
    bool isComplete() const;
    /// Nothing if the option does not fold.
    std::optional<bool> autoMutex() const;
    /// From `jit(arch=)`, in lower case. Empty if it is not given.
    std::string arch() const;

    Range rangeOf(Span span) const;
    int lineOf(Span span) const;
    std::string_view textOf(Span span) const;
};

} // namespace kshelf::ir
