#include "core/anatomy/shapes.h"

#include "core/anatomy/matmul_chains.h"
#include "core/anatomy/scaled_sums.h"
#include "core/anatomy/traversal.h"
#include "core/base/text.h"
#include "core/ir/arithmetic.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace kshelf {
namespace {

using ir::Kind;
using Windows = std::vector<Window>;

/// The scalars with which an operation leaves out part of a tile or a register.
ir::Values trimsOf(const ir::Operation& operation) {
    const bool trims = isOneOf(operation.name, {"set_validshape", "set_vec_mask", "vf.update_mask", "gemm", "gemm_mx"});
    ir::Values sizes;
    for (const ir::Argument& argument : operation.arguments) {
        if (!trims || !isOneOf(argument.parameter, {"shape", "mask_high", "mask_low", "scalar", "m", "n", "k"}))
            continue;
        const auto items = argument.value->is(Kind::List) ? argument.value->items : std::span(&argument.value, 1);
        std::ranges::copy_if(items, std::back_inserter(sizes), [](ir::Value item) { return !item->isNumber(); });
    }
    return sizes;
}

/// Equal for axes that the kernel goes through in step.
std::set<std::array<std::uint64_t, 3>> walkOf(const Windows& windows, std::size_t axis) {
    std::set<std::array<std::uint64_t, 3>> walk;
    for (const Window& window : windows) {
        // At a fixed offset, only the valid shape ties the tile to the tensor's size.
        if (window.offset.isConstant())
            walk.insert({window.offset.identity, window.length.identity, window.length.extents != 0 ? 0 : axis + 1});
        else
            walk.insert({window.offset.identity, static_cast<std::uint64_t>(window.tileExtent), 0});
    }
    return walk;
}

/// The kernel means to take only a part of the tensor: it skips the start of an axis, or is told how much to take.
bool takesPart(const TensorWindows& tensor) {
    return std::ranges::any_of(tensor, [](const Windows& windows) {
        return std::ranges::all_of(windows, [](const Window& each) {
            return each.offset.range && (each.offset.range->low > 0 || each.length.isFromInput);
        });
    });
}

class ShapeReader final {
public:
    ShapeReader(const ir::Function& function, bool isComplete) : m_function(function), m_scalars(function) {
        for (const ir::Parameter& parameter : function.parameters)
            m_shapes.axes.emplace_back(parameter.shape.size());
        for (const ir::Operation& operation : function.operations) {
            for (const ir::Value size : trimsOf(operation)) {
                m_shapes.handlesTails = true;
                m_trims = m_trims.orElse(m_scalars.of(size));
            }
        }
        if (!isComplete)
            return;
        m_windows = windowsOf(function, m_scalars);
        noteUsesOfSizes();
        groupAxes();
        findConditions();
    }

    Shapes take() { return std::move(m_shapes); }

private:
    void noteUses(ir::Value value) {
        const bool divides = value->is(Kind::Operator) && value->op == ir::Operator::FloorDivide &&
                             value->items[1]->asInteger() > 0 && m_scalars.bitOf(value->items[0]) != 0;
        if (const AxisSet bit = m_scalars.bitOf(divides ? value->items[0] : value))
            m_divisors[bit] = std::gcd(m_divisors[bit], divides ? value->items[1]->integer : 1);
        else
            std::ranges::for_each(value->items, [&](ir::Value item) { noteUses(item); });
    }

    void noteUsesOfSizes() {
        for (const ir::Variable& variable : m_function.variables)
            std::ranges::for_each(variable.sources, [&](ir::Value source) { noteUses(source); });
        for (const ir::Operation& operation : m_function.operations)
            std::ranges::for_each(operation.arguments, [&](const ir::Argument& argument) { noteUses(argument.value); });
        forEachStatement(m_function.body, [&](const ir::Statement& statement) {
            if (statement.kind == ir::Statement::Kind::If)
                noteUses(statement.condition);
        });
    }

    void groupAxes() {
        std::map<std::set<std::array<std::uint64_t, 3>>, int> groups;
        for (std::size_t parameter = 0; parameter < m_windows.size(); ++parameter) {
            for (std::size_t axis = 0; axis < m_windows[parameter].size(); ++axis) {
                const Windows& windows = m_windows[parameter][axis];
                const AxisSet bit = m_scalars.bitOf(parameter, axis);
                if (bit == 0)
                    continue;
                const int group = groups.emplace(walkOf(windows, axis), groups.size() + 1).first->second;
                m_members[group] |= bit;
                m_shapes.axes[parameter][axis] = {
                    .group = group,
                    .step = std::ranges::max(windows, {}, &Window::tileExtent).tileExtent,
                    .isTiled =
                        std::ranges::any_of(windows, [](const Window& each) { return !each.offset.isConstant(); }),
                    .takesTail = std::ranges::all_of(windows, &Window::isNarrowed)};
            }
        }
    }

    /// Where constants decide every offset, nothing past the furthest window is touched.
    std::optional<ShapeCondition> reachOf(const Windows& windows, AxisSet sizes) const {
        const auto endOf = [](const Window& each) {
            return each.offset.range.value_or(Interval()).high +
                   (each.length.range ? each.length.range->high : each.tileExtent);
        };
        const Window last = std::ranges::max(windows, {}, endOf);
        const auto isVague = [](const Window& each) {
            return each.length.isFromInput || (!each.length.isConstant() && each.length.extents == 0);
        };
        const auto overruns = [&](const Window& each) {
            return endOf(each) == endOf(last) && each.length.isConstant() && (each.guard.extents & sizes) == 0 &&
                   !each.guard.isFromInput && (each.offset.isConstant() || !each.isConditional);
        };
        if (std::ranges::any_of(windows, isVague) || (!last.tileAxis && last.offset.isConstant()))
            return std::nullopt;
        const bool isExact = std::ranges::any_of(windows, overruns) && (m_trims.extents & sizes) == 0;
        return ShapeCondition{.kind = isExact ? ShapeCondition::Kind::Exactly : ShapeCondition::Kind::AtMost,
                              .size = endOf(last),
                              .line = lineOf(last)};
    }

    /// Windows that all start and end at multiples of a number can cover only a multiple of it.
    std::optional<ShapeCondition> multipleOf(const Windows& windows, AxisSet bit, AxisSet sizes) {
        long long size = 0;
        AxisSet bounds = 0;
        bool isFromInput = m_trims.isFromInput;
        for (const Window& each : windows) {
            size = std::gcd(size, std::gcd(each.offset.divisor, each.length.divisor));
            bounds |= each.offset.bounds;
            isFromInput = isFromInput || each.offset.isFromInput;
        }
        // A loop that only ever sees `size // n` cannot reach the remainder.
        if (const long long divisor = m_divisors[bit]; divisor > 1 && (bounds & sizes) == bit)
            size = ir::foldIntegers(ir::Operator::Multiply, size / std::gcd(size, divisor), divisor).value_or(size);
        // Tiling data may name a part of a padded tensor, and a mask may drop what was read past the end.
        if (size <= 1 || isFromInput || (m_trims.extents & sizes) != 0)
            return std::nullopt;
        return ShapeCondition{.kind = ShapeCondition::Kind::MultipleOf, .size = size, .line = lineOf(windows.front())};
    }

    std::optional<ShapeCondition> conditionOn(std::size_t parameter, std::size_t axis) {
        const Windows& windows = m_windows[parameter][axis];
        const AxisSet bit = m_scalars.bitOf(parameter, axis);
        // An output or a workspace may be larger than it need be, unless the kernel asks for its size.
        if (bit == 0 || (!windows.front().isLoad && m_divisors[bit] == 0) || takesPart(m_windows[parameter]))
            return std::nullopt;
        const AxisSet sizes = m_members[m_shapes.axes[parameter][axis].group];
        auto condition = std::ranges::all_of(windows, [](const Window& each) { return each.offset.range.has_value(); })
                             ? reachOf(windows, sizes)
                             : multipleOf(windows, bit, sizes);
        if (condition) {
            condition->parameter = parameter;
            condition->axis = axis;
        }
        return condition;
    }

    void findConditions() {
        auto& conditions = m_shapes.conditions;
        const auto placeOf = [](const ShapeCondition& each) { return std::pair(each.parameter, each.axis); };
        const auto scaled = scaledSumsOf(m_function, m_scalars, m_windows);
        for (std::size_t parameter = 0; parameter < m_windows.size(); ++parameter) {
            for (std::size_t axis = 0; axis < m_windows[parameter].size(); ++axis) {
                const auto sum = std::ranges::find(scaled, std::pair(parameter, axis), placeOf);
                const auto condition = conditionOn(parameter, axis);
                // "Only 1024" already says "up to 1024".
                if (condition && (sum == scaled.end() || sum->size != condition->size))
                    conditions.push_back(*condition);
                if (sum != scaled.end())
                    conditions.push_back(*sum);
            }
        }
        if (const auto chain = shortestChainOf(m_function))
            conditions.insert(std::ranges::upper_bound(conditions, placeOf(*chain), {}, placeOf), *chain);
    }

    int lineOf(const Window& window) const { return m_function.lineOf(m_function.operations[window.operation].span); }

    const ir::Function& m_function;
    Scalars m_scalars;
    Scalar m_trims; ///< Computed from every valid shape and mask.
    std::vector<TensorWindows> m_windows;
    /// By axis: the kernel uses its size only as a quotient by multiples of this. 0 if it does not use it.
    std::map<AxisSet, long long> m_divisors;
    std::map<int, AxisSet> m_members; ///< By group.
    Shapes m_shapes;
};

} // namespace

bool ShapeCondition::holdsFor(long long extent) const {
    switch (kind) {
    case Kind::AtMost:
        return extent <= size;
    case Kind::Exactly:
        return extent == size;
    case Kind::MultipleOf:
        return extent % size == 0;
    case Kind::AtLeast:
        break;
    }
    return extent >= size;
}

Shapes shapesOf(const ir::Function& function, bool isComplete) {
    return ShapeReader(function, isComplete).take();
}

} // namespace kshelf
