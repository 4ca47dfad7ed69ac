#include "core/anatomy/scaled_sums.h"

#include "core/anatomy/traversal.h"
#include "core/base/text.h"
#include "core/ir/buffers.h"
#include "core/ir/operation_table.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace kshelf {
namespace {

using ir::Kind;
using Family = ir::OperationInfo::Family;

/// What a tile, a register or a scalar holds, for each open axis.
struct Content {
    AxisSet elements = 0; ///< A value for each element along the axis.
    AxisSet scaled = 0;   ///< Such values, scaled by the tile's extent.
    AxisSet sum = 0;      ///< What is computed from a sum along the axis.
    AxisSet extent = 0;   ///< A constant: the tile's extent along the axis, or its reciprocal.
    double constant = 0;  ///< The number that it is filled with, if any.

    void add(const Content& other) {
        elements |= other.elements;
        scaled |= other.scaled;
        sum |= other.sum;
        extent |= other.extent;
        constant = other.constant != 0 ? other.constant : constant;
    }
};

/// Follows the data once, in program order.
class SumFinder final {
public:
    explicit SumFinder(const ir::Function& function)
        : m_function(function), m_results(function.operations.size()), m_variables(function.variables.size()) {}

    void watch(std::size_t parameter, std::size_t axis, AxisSet bit, const Window& load) {
        const ShapeCondition condition{ShapeCondition::Kind::Exactly, parameter, axis, load.tileExtent, 0, true};
        if (m_watched.emplace(bit, condition).first->second.size == load.tileExtent)
            m_results[load.operation].elements |= bit;
        m_columns |= load.tileAxis == 1U ? bit : 0;
    }

    std::vector<ShapeCondition> find() {
        if (m_watched.empty())
            return {};
        forEachStatement(m_function.body, [&](const ir::Statement& statement) {
            m_span = statement.span;
            for (const ir::Assignment& assignment : statement.assignments)
                m_variables[assignment.variable].add(contentOf(assignment.value, true));
            if (statement.kind == ir::Statement::Kind::Operation)
                follow(statement.index);
        });
        std::vector<ShapeCondition> found;
        for (const auto& [bit, condition] : m_watched) {
            if (condition.line > 0)
                found.push_back(condition);
        }
        return found;
    }

private:
    /// Without a `size`, the constant is the tile's extent.
    void report(AxisSet axes, std::optional<long long> size = std::nullopt) {
        for (auto& [bit, condition] : m_watched) {
            if ((axes & bit) != 0 && condition.line == 0) {
                condition.line = m_function.lineOf(m_span);
                condition.size = size.value_or(condition.size);
            }
        }
    }

    /// A mean over another width than the tile's, as when the tile was widened and a literal was not.
    void reportDivision(AxisSet sums, double divisor) {
        // Below, it is more likely part of a formula, and above, an epsilon.
        constexpr double narrowest = 16;
        constexpr double widest = 65536;
        if (divisor >= narrowest && divisor <= widest && std::abs(divisor - std::round(divisor)) < 1e-3)
            report(sums, std::llround(divisor));
    }

    AxisSet extentsEqualTo(double number) const {
        // A reciprocal may be written out to a few digits.
        constexpr double tolerance = 2e-4;
        AxisSet axes = 0;
        for (const auto& [bit, condition] : m_watched) {
            const auto size = static_cast<double>(condition.size);
            if (std::abs(std::abs(number) - size) < tolerance || std::abs(std::abs(number) * size - 1) < tolerance)
                axes |= bit;
        }
        return axes;
    }

    /// Tiles at one address, such as a column and the same values as a row, hold the same.
    Content& bytesOf(std::size_t index) {
        const ir::Tile& tile = m_function.tiles[index];
        const auto address = tile.slotList.empty() ? std::nullopt : tile.slotList.front().address;
        return m_tiles[address ? std::pair(tile.space, *address)
                               : std::pair(ir::Space::Gm, static_cast<long long>(index))];
    }

    Content contentOf(ir::Value value, bool isOperand) {
        if (value->isNumber())
            return isOperand ? Content{.extent = extentsEqualTo(value->asReal().value_or(0)),
                                       .constant = value->asReal().value_or(0)}
                             : Content();
        if (value->is(Kind::Slot) || value->is(Kind::Group))
            return bytesOf(value->integer);
        if (value->is(Kind::Result))
            return m_results[value->integer];
        Content content = value->is(Kind::Variable) ? m_variables[value->integer] : Content();
        const bool computes = value->is(Kind::Operator);
        for (const ir::Value item : value->is(Kind::Choice) ? value->alternatives() : value->items)
            content.add(contentOf(item, computes || (isOperand && value->is(Kind::Choice))));
        if (computes) {
            report(content.sum & std::exchange(content.extent, 0));
            content.constant = 0;
        }
        return content;
    }

    Content reduce(const ir::Operation& operation, Content content) {
        const ir::Argument* dim = operation.find("dim");
        const bool alongRows = (dim != nullptr ? dim->value->asInteger() : operation.info->dim) == 0;
        const AxisSet reduced = content.elements & (alongRows ? m_columns : ~m_columns);
        if (operation.name.ends_with("sum")) {
            report(reduced & content.scaled);
            content.sum |= reduced;
        }
        return {.elements = content.elements & ~reduced, .sum = content.sum};
    }

    Content compute(const ir::Operation& operation, const Content& operands) {
        report(operands.sum & operands.extent);
        const auto names = [&](const char* word) { return boost::contains(operation.name, word); };
        if (operands.constant != 0 && (names("mul") || names("div")))
            reportDivision(operands.sum, names("div") ? operands.constant : 1 / operands.constant);
        const AxisSet scaled = names("mul") || names("div") ? operands.scaled | (operands.elements & operands.extent)
                               : names("add") || names("cast") || names("astype") ? operands.scaled
                                                                                  : 0;
        // Once a sum is spread over the elements again, as by softmax, it is no longer one.
        return {.elements = operands.elements,
                .scaled = scaled,
                .sum = operands.sum & ~operands.elements,
                .extent = names("recip") || operation.info->family == Family::Convert ? operands.extent : 0};
    }

    void follow(std::size_t index) {
        const ir::Operation& operation = m_function.operations[index];
        const Family family = operation.info->family;
        const bool computes = family == Family::Elementwise || family == Family::Broadcast || family == Family::Convert;
        Content content;
        for (const ir::Argument& argument : operation.arguments) {
            if (argument.role != ir::Role::Write && argument.role != ir::Role::Scratch)
                content.add(
                    contentOf(argument.value, argument.parameter != "dim" &&
                                                  (computes || family == Family::Fill || argument.parameter == "src")));
        }
        if (family == Family::Reduce)
            content = reduce(operation, content);
        else if (computes)
            content = compute(operation, content);
        else if (family != Family::Transfer && family != Family::Element && family != Family::Fill)
            content = {};
        m_results[index].add(content);
        store(operation, m_results[index]);
    }

    void store(const ir::Operation& operation, const Content& content) {
        const bool writesPart = operation.name.starts_with("vf.") || isOneOf(operation.name, {"insert", "setval"});
        for (const ir::Argument& argument : operation.arguments) {
            if (argument.role != ir::Role::Write && argument.role != ir::Role::ReadWrite)
                continue;
            for (const ir::Buffer buffer : ir::referentsOf(m_function, argument.value).buffers) {
                if (buffer.isTile && writesPart)
                    bytesOf(buffer.index).add(content);
                else if (buffer.isTile)
                    bytesOf(buffer.index) = content;
            }
        }
    }

    const ir::Function& m_function;
    std::map<AxisSet, ShapeCondition> m_watched; ///< Each gets its line when it is found.
    AxisSet m_columns = 0;                       ///< The watched axes that run along a tile's second.
    std::vector<Content> m_results;
    std::vector<Content> m_variables;
    std::map<std::pair<ir::Space, long long>, Content> m_tiles;
    Span m_span;
};

} // namespace

std::vector<ShapeCondition> scaledSumsOf(const ir::Function& function, const Scalars& scalars,
                                         const std::vector<TensorWindows>& windows) {
    SumFinder finder(function);
    for (std::size_t parameter = 0; parameter < windows.size(); ++parameter) {
        for (std::size_t axis = 0; axis < windows[parameter].size(); ++axis) {
            const AxisSet bit = scalars.bitOf(parameter, axis);
            for (const Window& window : windows[parameter][axis]) {
                if (bit != 0 && window.isLoad && window.isNarrowed && window.tileExtent > 1)
                    finder.watch(parameter, axis, bit, window);
            }
        }
    }
    return finder.find();
}

} // namespace kshelf
