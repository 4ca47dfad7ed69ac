#include "core/anatomy/windows.h"

#include "core/anatomy/traversal.h"
#include "core/ir/buffers.h"
#include "core/ir/operation_table.h"
#include "core/kernel/dtype.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace kshelf {
namespace {

using ir::Kind;
using Statement = ir::Statement::Kind;

/// Where an operation stands among the branches and loops. Operations are numbered in program order.
struct Place {
    std::size_t scopeEnd = 0;  ///< It has run when any later operation below this number does.
    std::size_t loopStart = 0; ///< The first operation of its innermost loop.
    Scalar guard;
    bool isConditional = false;
};

bool isWholeTile(ir::Value value) {
    return value->is(Kind::Slot) ||
           (value->is(Kind::Choice) && std::ranges::all_of(value->alternatives(), isWholeTile));
}

/// The tensor's axis for each of the tile's two; -1 where a tensor of one axis has none. Empty if not known.
std::vector<long long> orderOf(const ir::Operation& operation, const ir::Parameter& tensor, const ir::Tile& tile) {
    const auto rank = std::ssize(tensor.shape);
    // Scales and 4-bit elements are packed, so a tile's extents do not count the tensor's elements.
    const bool isPacked = tensor.dtype == "fp8e8m0" || dtypeBits(tensor.dtype) % 8 != 0;
    if (tile.shape.size() != 2 || isPacked || !isOneOf(tensor.layout, {"", "ND"}) || (rank == 1 && tile.shape[0] != 1))
        return {};
    const ir::Argument* given = operation.find("order");
    const auto order = given != nullptr ? given->value->asIntegers() : std::vector<long long>{rank - 2, rank - 1};
    const auto isAxis = [&](long long axis) { return axis >= 0 && axis < rank; };
    return order && order->size() == 2 && (given == nullptr || std::ranges::all_of(*order, isAxis))
               ? *order
               : std::vector<long long>();
}

class WindowFinder final {
public:
    WindowFinder(const ir::Function& function, const Scalars& scalars)
        : m_function(function), m_scalars(scalars), m_places(function.operations.size()),
          m_narrowings(function.tiles.size()), m_windows(function.parameters.size()) {}

    std::vector<TensorWindows> find() {
        placeScope(m_function.body, {});
        for (std::size_t index = 0; index < m_places.size(); ++index)
            noteNarrowing(index);
        std::set<std::size_t> unclear;
        for (std::size_t index = 0; index < m_places.size(); ++index) {
            if (addWindows(index) || isForDebugging(m_function.operations[index]))
                continue;
            for (const ir::Argument& argument : m_function.operations[index].arguments) {
                const ir::Referents referents = ir::referentsOf(m_function, argument.value);
                // What cannot be traced may be any tensor, or any tile whose valid shape is set.
                if (!referents.isCertain && argument.role != ir::Role::Option)
                    return std::vector<TensorWindows>(m_windows.size());
                for (const ir::Buffer buffer : referents.buffers) {
                    if (!buffer.isTile)
                        unclear.insert(buffer.index);
                }
            }
        }
        for (const std::size_t parameter : unclear)
            m_windows[parameter].clear();
        return std::move(m_windows);
    }

private:
    struct Narrowing {
        std::size_t operation = 0;
        ir::Value tile = nullptr;
        std::array<Scalar, 2> shape;
    };

    void placeScope(const ir::Block& block, const Place& around) {
        const std::size_t first = m_next;
        placeAll(block, around);
        for (Place& place : std::span(m_places).subspan(first, m_next - first))
            place.scopeEnd = place.scopeEnd == 0 ? m_next : place.scopeEnd;
    }

    void placeAll(const ir::Block& block, const Place& around) {
        for (const ir::Statement& statement : block) {
            Place inner = around;
            if (statement.kind == Statement::Operation) {
                m_places[statement.index] = around;
                m_next = statement.index + 1;
            } else if (statement.kind == Statement::If) {
                inner.guard = around.guard.orElse(m_scalars.of(statement.condition));
                inner.isConditional = true;
                placeScope(statement.body, inner);
                placeScope(statement.orElse, inner);
            } else if (statement.kind == Statement::For || statement.kind == Statement::While) {
                inner.loopStart = m_next;
                placeScope(statement.body, inner);
            } else if (statement.kind == Statement::Section || statement.kind == Statement::Call) {
                placeAll(statement.body, around);
            } else if (statement.kind != Statement::Assign && around.isConditional) {
                m_jumps = m_jumps.value_or(Scalar()).orElse(around.guard);
            }
        }
    }

    void noteNarrowing(std::size_t index) {
        const ir::Operation& operation = m_function.operations[index];
        const ir::Argument* tile = operation.name == "set_validshape" ? operation.find("tile") : nullptr;
        if (tile == nullptr)
            return;
        const ir::Argument* shape = operation.find("shape");
        const bool isPair = shape != nullptr && shape->value->is(Kind::List) && shape->value->items.size() == 2;
        const auto sizeAt = [&](std::size_t axis) {
            return isPair ? m_scalars.of(shape->value->items[axis]) : Scalar{.isFromInput = true};
        };
        for (const ir::Buffer buffer : ir::referentsOf(m_function, tile->value).buffers) {
            if (buffer.isTile)
                m_narrowings[buffer.index].push_back({index, tile->value, {sizeAt(0), sizeAt(1)}});
        }
    }

    Scalar declaredLength(const ir::Tile& tile, std::size_t axis) const {
        const ir::Argument* given = m_function.operations[tile.declaration].find("valid_shape");
        const ir::Value valid = given != nullptr       ? given->value
                                : tile.type != nullptr ? tile.type->field("valid_shape")
                                                       : nullptr;
        if (valid == nullptr || valid->is(Kind::None))
            return Scalar::of(tile.shape[axis]);
        const Scalar size =
            m_scalars.of(valid->is(Kind::List) && axis < valid->items.size() ? valid->items[axis] : valid);
        return size.range && size.range->low < 0 ? Scalar::of(tile.shape[axis]) : size;
    }

    /// Adds each valid shape that the tile may have when the window's operation runs.
    void addLengths(Window& window, ir::Value operand, std::size_t tile, std::optional<Scalar>& length) const {
        const std::size_t axis = window.tileAxis.value_or(0);
        const auto add = [&](const Scalar& size) { length = length ? length->orElse(size) : size; };
        const auto& all = m_narrowings[tile];
        const auto later = std::ranges::upper_bound(all, window.operation, {}, &Narrowing::operation);
        std::optional<std::size_t> certain;
        for (auto each = later; each != all.begin() && !certain;) {
            add((--each)->shape.at(axis));
            window.isNarrowed = window.isNarrowed || each->shape.at(axis).extents != 0;
            if (window.operation < m_places[each->operation].scopeEnd &&
                (each->tile->is(Kind::Group) || ir::same(each->tile, operand)))
                certain = each->operation;
        }
        if (!certain)
            add(declaredLength(m_function.tiles[tile], axis));
        // The next round of a loop still has what the last one set.
        for (auto each = later; each != all.end() && (!certain || *certain < m_places[window.operation].loopStart);
             ++each)
            add(each->shape.at(axis));
    }

    /// False unless the operation is a load or store whose every part is understood.
    bool addWindows(std::size_t index) {
        const ir::Operation& operation = m_function.operations[index];
        const bool isLoad = isOneOf(operation.name, {"load", "load_tile"});
        if (!isLoad && !isOneOf(operation.name, {"store", "store_tile"}))
            return false;
        const bool inTiles = operation.name.ends_with("_tile");
        const ir::Argument* tensor = operation.find(isLoad ? "src_tensor" : "dst_tensor");
        const ir::Argument* operand = operation.find(isLoad ? "dst_tile" : "src_tile");
        const ir::Argument* offsets = operation.find(inTiles ? "tile_offsets" : "offsets");
        if (tensor == nullptr || operand == nullptr || offsets == nullptr || !operation.hasAllArguments ||
            !tensor->value->is(Kind::Parameter) || !isWholeTile(operand->value) || !offsets->value->is(Kind::List) ||
            std::ranges::count(operation.arguments, ir::Role::Unknown, &ir::Argument::role) > 0)
            return false;
        const ir::Parameter& parameter = m_function.parameters[tensor->value->integer];
        const ir::Buffers tiles = ir::referentsOf(m_function, operand->value).buffers;
        const ir::Tile& tile = m_function.tiles[tiles.at(0).index];
        const auto order = orderOf(operation, parameter, tile);
        const auto differs = [&](ir::Buffer other) { return m_function.tiles[other.index].shape != tile.shape; };
        if (order.empty() || offsets->value->items.size() != parameter.shape.size() ||
            std::ranges::count(parameter.shape, ir::Dimension::Kind::Rest, &ir::Dimension::kind) > 0 ||
            std::ranges::any_of(tiles, differs))
            return false;

        TensorWindows& windows = m_windows[tensor->value->integer];
        windows.resize(parameter.shape.size());
        for (std::size_t axis = 0; axis < windows.size(); ++axis) {
            Window window{.operation = index, .isLoad = isLoad, .guard = m_places[index].guard};
            window.guard.extents |= m_jumps.value_or(Scalar()).extents;
            window.isConditional = m_places[index].isConditional || m_jumps;
            std::optional<Scalar> length;
            if (const auto along = std::ranges::find(order, static_cast<long long>(axis)); along != order.end()) {
                window.tileAxis = along - order.begin();
                window.tileExtent = tile.shape[along - order.begin()];
                for (const ir::Buffer each : tiles)
                    addLengths(window, operand->value, each.index, length);
            }
            window.length = length.value_or(Scalar::of(1));
            window.offset =
                m_scalars.of(offsets->value->items[axis]).times(Scalar::of(inTiles ? window.tileExtent : 1));
            windows[axis].push_back(window);
        }
        return true;
    }

    const ir::Function& m_function;
    const Scalars& m_scalars;
    std::vector<Place> m_places;
    std::size_t m_next = 0;
    std::optional<Scalar> m_jumps;                    ///< The conditions of every `break`, `continue` and `return`.
    std::vector<std::vector<Narrowing>> m_narrowings; ///< By tile, in program order.
    std::vector<TensorWindows> m_windows;
};

} // namespace

std::vector<TensorWindows> windowsOf(const ir::Function& function, const Scalars& scalars) {
    return WindowFinder(function, scalars).find();
}

} // namespace kshelf
