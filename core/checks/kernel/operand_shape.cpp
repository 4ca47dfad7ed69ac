#include "core/checks/kernel/kernel_subject.h"

#include <fmt/ranges.h>

#include <climits>

namespace kshelf::checks {
namespace {

using namespace ir;

using Relation = OperationInfo::Shape;

/// The fewest rows and columns that a tile's windows are meant to be held to.
using Narrowest = std::array<long long, 2>;

/// It grows with an input, as in `x.shape[0] - offset`.
bool isOpenEnded(Value extent) {
    return extent->is(Kind::Extent) ||
           (extent->is(Kind::Operator) && extent->op == Operator::Subtract && isOpenEnded(extent->items[0]));
}

/// What a window's extent comes to for some input that the kernel is meant for, or less. One that follows an input is
/// not there to be 1, and `min(16, rest)` is 16 in every tile but the last.
long long reachOf(Value extent) {
    if (isOpenEnded(extent))
        return 2;
    if (extent->is(Kind::Operator) && extent->op == Operator::Min && std::ranges::any_of(extent->items, isOpenEnded))
        return extent->items[isOpenEnded(extent->items[0]) ? 1 : 0]->asInteger().value_or(0);
    return extent->asInteger().value_or(0);
}

void narrow(Narrowest& narrowest, Value window) {
    const bool isPair = window->is(Kind::List) && window->items.size() == narrowest.size();
    for (std::size_t axis = 0; axis < narrowest.size(); ++axis)
        narrowest.at(axis) = std::min(narrowest.at(axis), isPair ? reachOf(window->items[axis]) : 0);
}

/// Of each tile. Outside UB, layouts may turn a window, so there a narrowed tile may have any.
std::vector<Narrowest> narrowestOf(const KernelSubject& subject) {
    const Function& function = subject.function;
    std::vector<Narrowest> all(function.tiles.size(), {LLONG_MAX, LLONG_MAX});
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Tile& tile = function.tiles[index];
        const Value window = typeField(tile, "valid_shape");
        if (subject.layout.isNarrowed[index] && (tile.space != Space::Ub || !function.isComplete()))
            all[index] = {0, 0};
        else if (window != nullptr && window->asIntegers() != Shape{-1, -1})
            narrow(all[index], window);
    }
    for (const Operation& operation : function.operations) {
        const Argument* narrowed = operation.name == "set_validshape" ? operation.find("tile") : nullptr;
        const Argument* window = narrowed != nullptr ? operation.find("shape") : nullptr;
        if (window == nullptr)
            continue;
        for (const Tile* tile : tilesOf(function, narrowed->value))
            narrow(all[tile - function.tiles.data()], window->value);
    }
    return all;
}

struct Operand {
    const Argument* argument = nullptr;
    long long rows = 0;
    long long columns = 0;
    bool isNarrowed = false;
    Narrowest narrowest{LLONG_MAX, LLONG_MAX};
};

class ShapeCheck final {
public:
    ShapeCheck(const KernelSubject& subject, const std::vector<Narrowest>& narrowest, const Operation& operation,
               Outcome& outcome)
        : m_subject(subject), m_narrowest(narrowest), m_operation(operation), m_outcome(outcome) {}

    void examine() {
        switch (m_operation.info->shape) {
        case Relation::Same:
            for (const Argument& argument : m_operation.arguments) {
                if (argument.parameter != "out" && reads(argument.role))
                    compare(argument.parameter, "out", equal);
            }
            break;
        case Relation::Reduce:
            compareWithVector("out", "src");
            break;
        case Relation::Broadcast:
            compare("src", "out", equal);
            compareWithVector("scalar", "out");
            break;
        case Relation::Matmul:
            compare("rhs_tile", "lhs_tile", [](Operand b, Operand a) { return rowsAgree(b, transposed(a)); });
            compare("dst_tile", "lhs_tile", [](Operand c, Operand a) { return rowsAgree(c, a); });
            compare("dst_tile", "rhs_tile", [](Operand c, Operand b) { return columnsAgree(c, b); });
            compare("acc_tile", "dst_tile", equal);
            compare("bias", "rhs_tile", [](Operand c, Operand b) { return c.rows == 1 && columnsAgree(c, b); });
            break;
        case Relation::Transpose:
            compare("out", "src", [](Operand a, Operand b) { return equal(a, transposed(b)); });
            break;
        case Relation::Move:
            compareMove();
            break;
        case Relation::Insert:
            compare("src_tile", "dst_tile",
                    [](Operand a, Operand b) { return a.isNarrowed || fits(a, b) || fits(transposed(a), b); });
            break;
        case Relation::Window:
            compareWindow();
            break;
        default:
            break;
        }
    }

private:
    /// What must agree is the valid windows, so the larger extent may be narrowed to the smaller.
    static bool rowsAgree(Operand a, Operand b) {
        return a.rows == b.rows || (a.rows > b.rows ? a.narrowest[0] <= b.rows : b.narrowest[0] <= a.rows);
    }
    static bool columnsAgree(Operand a, Operand b) { return rowsAgree(transposed(a), transposed(b)); }
    static bool equal(Operand a, Operand b) { return rowsAgree(a, b) && columnsAgree(a, b); }
    static bool fits(Operand a, Operand b) { return a.rows <= b.rows && a.columns <= b.columns; }
    static Operand transposed(Operand a) {
        return {a.argument, a.columns, a.rows, a.isNarrowed, {a.narrowest[1], a.narrowest[0]}};
    }

    std::optional<Operand> operand(std::string_view parameter) {
        const Argument* argument = m_operation.find(parameter);
        if (argument == nullptr)
            return std::nullopt;
        const Shape shape = shapeOf(m_subject.function, argument->value);
        if (shape.size() != 2) {
            m_subject.skip(m_outcome, argument->span);
            return std::nullopt;
        }
        Operand found{argument, shape[0], shape[1]};
        for (const Tile* tile : tilesOf(m_subject.function, argument->value)) {
            const std::size_t index = tile - m_subject.function.tiles.data();
            found.isNarrowed = found.isNarrowed || m_subject.layout.isNarrowed[index];
            found.narrowest = {std::min(found.narrowest[0], m_narrowest[index][0]),
                               std::min(found.narrowest[1], m_narrowest[index][1])};
        }
        return found;
    }

    template <typename Fit>
    void compare(std::string_view parameter, std::string_view otherParameter, Fit fit) {
        const auto a = operand(parameter);
        const auto b = operand(otherParameter);
        if (!a || !b || m_hasReported)
            return;
        ++m_outcome.examined;
        m_hasReported = !fit(*a, *b);
        if (m_hasReported)
            m_subject.report(
                m_outcome, m_operation,
                phrase("`{}` cannot take `{}` of shape [{}, {}] as `{}` with `{}` of shape [{}, {}] as `{}`.",
                       spelt(m_operation.name), m_subject.function.textOf(a->argument->span), a->rows, a->columns,
                       parameter, m_subject.function.textOf(b->argument->span), b->rows, b->columns, otherParameter),
                a->argument->span);
    }

    /// A vector may be declared longer than is used, so that it fills 32 bytes.
    void compareWithVector(std::string_view vector, std::string_view matrix) {
        const Argument* given = m_operation.find("dim");
        const auto dim = given != nullptr ? given->value->asInteger() : m_operation.info->dim;
        if (!dim) {
            m_subject.skip(m_outcome, m_operation.span);
            return;
        }
        compare(vector, matrix, [&](Operand values, Operand tile) {
            if (*dim != 0) {
                values = transposed(values);
                tile = transposed(tile);
            }
            return values.rows >= tile.rows || (tile.narrowest[0] <= values.rows && values.rows > 1);
        });
    }

    /// The compiler compares the declared shapes, and lets the layouts turn them.
    void compareMove() {
        if (m_operation.find("acc_to_vec_mode") != nullptr)
            return;
        const bool hasOffset = m_operation.find("offset") != nullptr;
        compare("dst_tile", "src_tile", [&](Operand to, Operand from) {
            const auto fitsAsItIs = [&](Operand each) {
                return hasOffset ? fits(each, from) || fits(from, each) : fits(each, from) && fits(from, each);
            };
            return fitsAsItIs(to) || fitsAsItIs(transposed(to));
        });
    }

    void compareWindow() {
        const auto tile = operand("tile");
        const Argument* window = m_operation.find("shape");
        if (!tile || window == nullptr || !window->value->is(Kind::List) || window->value->items.size() != 2)
            return;
        ++m_outcome.examined;
        if (window->value->items[0]->asInteger() > tile->rows || window->value->items[1]->asInteger() > tile->columns)
            m_subject.report(m_outcome, m_operation,
                             phrase("This window is larger than `{}`, whose shape is [{}, {}].",
                                    m_subject.function.textOf(tile->argument->span), tile->rows, tile->columns),
                             window->span);
    }

    const KernelSubject& m_subject;
    const std::vector<Narrowest>& m_narrowest;
    const Operation& m_operation;
    Outcome& m_outcome;
    bool m_hasReported = false;
};

void checkOperandShape(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    const std::vector<Narrowest> narrowest = narrowestOf(subject);
    for (const Operation& operation : subject.function.operations) {
        if (operation.info != nullptr)
            ShapeCheck(subject, narrowest, operation, outcome).examine();
    }
}

} // namespace

KernelCheck operandShape() {
    return {
        {.name = "operand-shape",
         .severity = Severity::Error,
         .summary = phrase("The shapes of an operation's tiles do not fit each other."),
         .reason = phrase(
             "Element-wise operations need equal shapes, a reduction or broadcast needs one value for each row or column, and a matrix product needs [M, K], [K, N] and [M, N]. A valid window must lie within its tile. Tiles whose windows are narrowed at run time are compared only where their declared shapes decide."),
         .remedy = phrase("Declare the tiles with shapes that fit, or check `dim`: 0 gives one value for each row.")},
        checkOperandShape};
}

} // namespace kshelf::checks
