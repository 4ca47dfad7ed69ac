#include "core/anatomy/scalars.h"

#include "core/ir/arithmetic.h"
#include "core/ir/operation_table.h"

#include <QHashFunctions>

#include <numeric>

namespace kshelf {
namespace {

using ir::Kind;
using ir::Operator;

/// With what both are computed from, and nothing else known.
Scalar derived(const Scalar& a, const Scalar& b, int how) {
    return {.identity = qHashMulti(0, how, a.identity, b.identity),
            .extents = a.extents | b.extents,
            .bounds = a.bounds | b.bounds,
            .isFromInput = a.isFromInput || b.isFromInput};
}

/// Only where the operator grows with both operands, so that the result takes both ends.
std::optional<Interval> rangeOf(Operator op, const Scalar& a, const Scalar& b) {
    const auto grows = [](const Scalar& operand) { return operand.range->low >= 0; };
    if (!a.range || !b.range || (op == Operator::Subtract && !b.isConstant()) ||
        (op == Operator::Multiply && !(grows(a) && grows(b))))
        return std::nullopt;
    const auto low = ir::foldIntegers(op, a.range->low, b.range->low);
    const auto high = ir::foldIntegers(op, a.range->high, b.range->high);
    return low && high ? std::optional(Interval{*low, *high}) : std::nullopt;
}

} // namespace

Scalar Scalar::of(long long value) {
    return {.identity = static_cast<std::uint64_t>(value), .divisor = std::abs(value), .range = {{value, value}}};
}

Scalar Scalar::times(const Scalar& other) const {
    Scalar product = derived(*this, other, 0);
    product.identity = identity * other.identity;
    product.divisor = ir::foldIntegers(Operator::Multiply, divisor, other.divisor).value_or(divisor);
    product.range = rangeOf(Operator::Multiply, *this, other);
    return product;
}

Scalar Scalar::orElse(const Scalar& other) const {
    if (identity == other.identity)
        return *this;
    Scalar either = derived(*this, other, -1);
    either.divisor = std::gcd(divisor, other.divisor);
    return either;
}

Scalars::Scalars(const ir::Function& function) : m_function(function) {
    AxisSet next = 1;
    for (const ir::Parameter& parameter : function.parameters) {
        std::vector<AxisSet>& bits = m_bits.emplace_back();
        for (const ir::Dimension& dimension : parameter.shape)
            bits.push_back(dimension.kind == ir::Dimension::Kind::Fixed ? 0 : std::exchange(next, next << 1U));
    }
    for (std::size_t index = 0; index < function.variables.size(); ++index)
        m_variables.push_back({.identity = qHash(index, 1), .divisor = 0});
    // A variable may feed itself. Divisors only shrink and the sets only grow, so this comes to rest.
    for (bool changed = true; std::exchange(changed, false);) {
        for (std::size_t index = 0; index < m_variables.size(); ++index) {
            const ir::Variable& variable = function.variables[index];
            const Scalar now = variable.isCounter ? ofCounter(variable) : ofCarried(index);
            const Scalar before = std::exchange(m_variables[index], now);
            changed = changed || now.divisor != before.divisor || now.extents != before.extents ||
                      now.bounds != before.bounds || now.isFromInput != before.isFromInput;
        }
    }
}

AxisSet Scalars::bitOf(std::size_t parameter, std::size_t axis) const {
    return axis < m_bits[parameter].size() ? m_bits[parameter][axis] : 0;
}

AxisSet Scalars::bitOf(ir::Value extent) const {
    return extent->is(Kind::Extent) && extent->items[0]->is(Kind::Parameter)
               ? bitOf(extent->items[0]->integer, extent->integer)
               : 0;
}

Scalar Scalars::ofCounter(const ir::Variable& counter) const {
    const Scalar start = of(counter.sources.at(0));
    const Scalar stop = of(counter.sources.at(1));
    const Scalar step = of(counter.sources.at(2));
    Scalar value = derived(derived(start, step, -2), stop, -2);
    value.bounds |= value.extents;
    value.extents = start.extents | step.extents;
    value.divisor = std::gcd(start.divisor, step.divisor);
    const auto first = counter.sources[0]->asInteger();
    const auto end = counter.sources[1]->asInteger();
    const auto stride = counter.sources[2]->asInteger();
    if (first && end && stride && *stride > 0 && *first < *end)
        value.range = {*first, *end - 1 - (*end - 1 - *first) % *stride};
    return value;
}

Scalar Scalars::ofCarried(std::size_t variable) const {
    Scalar value = m_variables[variable];
    for (const ir::Value source : m_function.variables[variable].sources)
        value = value.orElse(of(source));
    value.identity = m_variables[variable].identity;
    return value;
}

Scalar Scalars::ofOperator(ir::Value value) const {
    const Scalar left = of(value->items.front());
    const Scalar right = value->items.size() > 1 ? of(value->items[1]) : left;
    if (value->op == Operator::Multiply)
        return left.times(right);
    Scalar result = derived(left, right, static_cast<int>(value->op));
    const bool adds = value->op == Operator::Add;
    if (adds || value->op == Operator::Subtract) {
        result.identity = adds ? left.identity + right.identity : left.identity - right.identity;
        result.range = rangeOf(value->op, left, right);
    } else if (value->op != Operator::Min && value->op != Operator::Max && value->op != Operator::Modulo) {
        return result;
    }
    result.divisor = std::gcd(left.divisor, right.divisor);
    return result;
}

Scalar Scalars::ofResult(std::size_t operation) const {
    const ir::Operation& call = m_function.operations[operation];
    // Each call of these gives the same number, but cube and vector cores count differently.
    if (call.name.starts_with("get_block_") || call.name.starts_with("get_subblock_"))
        return {.identity = qHashMulti(0, std::hash<std::string_view>()(call.name), static_cast<int>(call.section))};
    return {.identity = qHash(operation, 2), .isFromInput = true};
}

Scalar Scalars::of(ir::Value value) const {
    if (const auto number = value->asInteger())
        return Scalar::of(*number);
    if (const AxisSet bit = bitOf(value))
        return {.identity = qHash(bit, 3), .extents = bit};
    if (value->is(Kind::Variable))
        return m_variables[value->integer];
    if (value->is(Kind::Operator))
        return ofOperator(value);
    if (value->is(Kind::Result))
        return ofResult(value->integer);
    const bool isChoice = value->is(Kind::Choice);
    Scalar result{.identity = value->is(Kind::Unknown) ? qHash(value)
                                                       : qHashMulti(0, static_cast<int>(value->kind), value->integer,
                                                                    std::hash<std::string_view>()(value->text)),
                  .isFromInput = !isChoice && !value->is(Kind::OnCube)};
    long long divisor = isChoice ? 0 : 1;
    for (const ir::Value& item : value->items) {
        const Scalar part = of(item);
        result = derived(result, part, -3);
        divisor = &item == value->items.data() ? divisor : std::gcd(divisor, part.divisor);
    }
    result.divisor = divisor;
    return result;
}

} // namespace kshelf
