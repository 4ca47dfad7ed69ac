#pragma once

#include "core/base/text.h"

#include <compare>
#include <optional>

namespace kshelf {

// What a PyPTO-Pro kernel does, read from its source. Nothing here is guessed: what does not fold stays unknown.

enum class Space { Gm, L1, L0A, L0B, L0C, Ub, Bias, Scaling, ScaleLeft, ScaleRight, Unknown };
/// "GM", "L0A", "UB", ...
const char* spaceName(Space space);

enum class Direction { Unknown, In, Out, InOut };
const char* directionName(Direction direction);

enum class Section { None, Cube, Vector };
const char* sectionName(Section section);

/// By its sections. It decides what the core count of a launch counts.
enum class CoreKind { Unknown, Cube, Vector, Mixed };
const char* coreKindName(CoreKind kind);

enum class Pipe { Mte1, Mte2, Mte3, Matrix, Vector, Fix, Scalar };
/// As `pl.PipeType` spells it.
const char* pipeName(Pipe pipe);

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
    // For an open dimension, from the loads and stores. All are 0 where those do not make it clear.
    int walk = 0;         ///< The same for dimensions that they go through in step, which have one size.
    long long step = 0;   ///< The tile's extent along it.
    bool isTiled = false; ///< The tile moves along it.
};

/// A parameter of the kernel.
struct Port {
    enum class Kind { Tensor, Pointer, Scalar, Tiling, Unknown };
    std::string name;
    Kind kind = Kind::Unknown;
    std::string dtype; ///< Empty if unknown.
    std::vector<Dimension> shape;
    std::string layout; ///< "NZ", "DN", ...; empty if the annotation gives none.
    Direction direction = Direction::Unknown;
    bool accumulated = false; ///< The target of an atomic add, so its content at the launch counts.
    int line = 0;

    bool isMemory() const { return kind == Kind::Tensor || kind == Kind::Pointer; }
};
const char* portKindName(Port::Kind kind);

struct Slot {
    std::optional<long long> address;
    std::vector<long long> mutexIds;

    bool operator==(const Slot&) const = default;
};

/// One `make_tile`, or one `make_tile_group` with all its slots.
struct Tile {
    std::string name; ///< Unique in the kernel.
    int line = 0;
    int column = 0;
    Space space = Space::Unknown;
    std::vector<long long> shape; ///< Empty if unknown.
    std::string dtype;
    std::optional<long long> bytes; ///< Of one slot.
    std::vector<Slot> slotList;     ///< Empty if their number is unknown. Qt takes the name `slots`.
    bool hasMutex = false;          ///< Also when the ids do not fold.
    bool handoff = false;           ///< Declared with `fwd_ids` or `bwd_ids`.

    bool isPlaced() const;
};

/// A port or a tile, by its index in the anatomy.
struct Buffer {
    bool isTile = false;
    std::size_t index = 0;

    bool operator==(const Buffer&) const = default;
    bool operator<(const Buffer& other) const {
        return std::pair(isTile, index) < std::pair(other.isTile, other.index);
    }
};
using Buffers = std::vector<Buffer>;

/// One call that touches data. A `vf` or SIMT helper is one operation, named after the helper.
struct Operation {
    std::string name;
    int line = 0;
    Section section = Section::None;
    Pipe pipe = Pipe::Vector;
    bool isMove = false;
    Buffers reads;
    Buffers writes;
    Buffers scratch;
    Strings steps; ///< The `vf` calls inside a helper, once each.
};

/// A mutex or event id that folds.
struct SyncId {
    bool isMutex = false;
    long long value = 0;
    int line = 0;
    int column = 0;

    bool operator==(const SyncId&) const = default;
};

/// A size that the signature leaves open but the code does not.
struct Limit {
    enum class Kind {
        AtMost,     ///< Loaded whole into a tile of fixed width.
        Exactly,    ///< Likewise, and with no valid shape, so a smaller size is read past its end.
        MultipleOf, ///< Cut into tiles with no tail handling.
    };
    Kind kind = Kind::AtMost;
    std::size_t port = 0;
    std::size_t axis = 0;
    long long size = 0;
    int line = 0;
};

/// Something that the analysis could not resolve.
struct Unresolved {
    int line = 0;
    std::string what;
};

/// A value that the memory map depends on, for which the user may try another.
struct Knob {
    enum class Kind { Constant, TilingKey, Datatype };
    std::string name;
    Kind kind = Kind::Constant;
    std::string value; ///< Empty if the source leaves it open.
    Strings choices;   ///< Empty if any integer will do.
};

struct Anatomy {
    std::vector<Port> ports; ///< One for each of the kernel's parameters, in their order.
    CoreKind kind = CoreKind::Unknown;
    std::string arch; ///< From `jit(arch=)`.
    std::vector<Tile> tiles;
    std::vector<Operation> operations; ///< In the order they are reached.

    bool autoMutex = true;
    Strings manualSync; ///< The calls it uses, once each.
    std::vector<SyncId> syncIds;

    bool multiCore = false;    ///< It asks which core it is on.
    bool handlesTails = false; ///< It sets a valid shape or a mask from a value known only at run time.
    std::vector<Limit> limits;

    std::vector<Unresolved> unresolved;
    bool followedAll = true; ///< False if some code was not followed, which may hold more tiles, moves and sync.
    std::vector<Knob> knobs;

    /// It has tensors, and the signature gives every size.
    bool hasFixedShapes() const;
    Space spaceOf(Buffer buffer) const { return buffer.isTile ? tiles[buffer.index].space : Space::Gm; }
    const std::string& nameOf(Buffer buffer) const {
        return buffer.isTile ? tiles[buffer.index].name : ports[buffer.index].name;
    }
};

} // namespace kshelf
