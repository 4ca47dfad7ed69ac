// What each operation of PyPTO-Pro takes and does. The rows are in resources/data/operations/.
#pragma once

#include "core/ir/api_names.h"
#include "core/ir/ir.h"

namespace kshelf::ir {

/// A sort of value that a parameter takes. A pointer counts as a tensor, and a mask as a register.
enum class Sort { Any, Tile, Group, Tensor, Register, Scalar, List, Text, Dtype, TileType, Enum };

struct ParameterInfo {
    enum class Passing { Position, Either, Keyword, OtherPositions, OtherKeywords };

    std::string name;
    std::string alias; ///< Another keyword for it.
    Passing passing = Passing::Either;
    bool isOptional = false;
    Role role = Role::Option; ///< When it is given memory.
    std::vector<Sort> sorts;
    std::vector<std::string> enums; ///< For `Sort::Enum`.
    std::vector<Space> spaces;      ///< Where a tile may be. Empty if anywhere.
    OnlyVersion only;

    bool takes(Sort sort) const;
};

/// These parameters have one dtype, or only one width.
struct DtypeRule {
    std::vector<std::string> parameters;
    std::vector<std::string> dtypes; ///< Which it may be. Empty if only the widths must agree.
};

/// The pipe of a transfer between two spaces.
struct Route {
    Space from = Space::Unknown;
    Space to = Space::Unknown;
    Pipe pipe = Pipe::Scalar;
};

struct OperationInfo {
    // clang-format off
    enum class Family {
        Transfer, Element, Elementwise, Convert, Reduce, Broadcast, Fill, Rearrange, Sort, Matmul,
        Declaration, Descriptor, Control, Scalar, Setting, Sync, Debug, Simt, Tensor,
    };
    // clang-format on

    /// How the shapes of its operands are related.
    enum class Shape { None, Same, Reduce, Broadcast, Matmul, Transpose, Move, Insert, Offsets, Window };

    /// An `Accumulator` is a register that the operation also reads. A `Pair` is two registers.
    enum class Result { None, Scalar, Register, Accumulator, Pair, Mask, Tile, Group, Tensor, TileType, Other };

    std::string name;
    std::string description;
    Family family = Family::Setting;
    OnlyVersion only;
    std::string when; ///< This row is for calls that give that keyword; another row has the rest.
    std::vector<ParameterInfo> parameters;
    Result result = Result::None;
    std::optional<Pipe> pipe;        ///< Nothing if it takes no pipe, takes several, or is told which.
    std::vector<Route> routes;       ///< If any: the only ones, and they decide the pipe.
    Section section = Section::None; ///< The only one that may hold it.
    std::vector<DtypeRule> dtypes;
    Shape shape = Shape::None;
    int dim = 0; ///< Of a reduction or broadcast that is given no `dim`: 0 is one value a row, 1 one a column.

    const ParameterInfo* parameter(std::string_view keyword) const;
};

/// Sorted by name.
const std::vector<OperationInfo>& operationTable();

/// Null if no version of the API has it.
const OperationInfo* findOperation(std::string_view name);

/// Fills in the operation's `info` and `pipe`, and each argument's `parameter` and `role`.
/// The function's earlier operations are already bound.
void bindOperation(const Function& function, Operation& operation);

/// The one space of all that the value may refer to; else `Space::Unknown`.
Space spaceOfValue(const Function& function, Value value);

/// The member's own name, if the value is a member of an enum: "Final" for `pl.STPhase.Final`. Else empty.
std::string_view memberOf(Value value);

} // namespace kshelf::ir
