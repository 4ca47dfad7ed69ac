#include "core/checks/kernel/analysis/valuation.h"

#include "core/ir/arithmetic.h"
#include "core/ir/buffers.h"

#include <algorithm>

namespace kshelf::checks {

using namespace ir;

Valuation::Valuation(const Function& function, const Layout& layout, Section core)
    : m_function(&function), m_layout(&layout), m_core(core), m_variables(function.variables.size()) {}

std::optional<long long> Valuation::integerOf(Value value) const {
    switch (value->kind) {
    case Kind::Variable:
        return m_variables[value->integer].integer;
    case Kind::OnCube:
        return m_core == Section::Cube ? 1 : 0;
    case Kind::Operator:
        return fold(value);
    case Kind::Choice:
        if (const Value chosen = chosenOf(value))
            return integerOf(chosen);
        return commonValueOf(value);
    default:
        return value->asInteger();
    }
}

std::optional<long long> Valuation::fold(Value value) const {
    const auto left = integerOf(value->items.front());
    const auto right = left && value->items.size() > 1 ? integerOf(value->items.back()) : 0;
    if (!left || !right)
        return std::nullopt;
    // Below zero, the device's `//` and `%` are not Python's.
    if ((value->op == Operator::FloorDivide || value->op == Operator::Modulo) && (*left < 0 || *right < 0))
        return std::nullopt;
    return foldIntegers(value->op, *left, *right);
}

std::optional<long long> Valuation::commonValueOf(Value choice) const {
    std::optional<long long> common;
    for (long long index = 0; index < std::ssize(choice->alternatives()); ++index) {
        // `a and b` is `b if a else a`, and there the last `a` is false.
        const Value alternative = choice->alternatives()[index];
        const auto value = alternative == choice->items.front() ? index : integerOf(alternative);
        if (!value || (common && common != value))
            return std::nullopt;
        common = value;
    }
    return common;
}

std::optional<long long> Valuation::upperBoundOf(Value value) const {
    const auto exact = integerOf(value);
    if (exact || !value->is(Kind::Operator))
        return exact;
    const auto right = upperBoundOf(value->items.back());
    if (value->op == Operator::Modulo && right)
        return *right - 1;
    if (value->op != Operator::Min)
        return std::nullopt;
    const auto left = upperBoundOf(value->items.front());
    return left && right ? std::min(left, right) : left ? left : right;
}

Value Valuation::chosenOf(Value choice) const {
    const auto index = integerOf(choice->items.front());
    return index && *index >= 0 && *index < std::ssize(choice->alternatives()) ? choice->alternatives()[*index]
                                                                               : nullptr;
}

std::optional<std::size_t> Valuation::placeOf(Value value) const {
    if (value->is(Kind::Variable))
        return m_variables[value->integer].place;
    if (value->is(Kind::Choice)) {
        const Value chosen = chosenOf(value);
        return chosen != nullptr ? placeOf(chosen) : std::nullopt;
    }
    if (!value->is(Kind::Slot))
        return std::nullopt;
    const auto count = std::ssize(m_function->tiles[value->integer].slotList);
    const auto slot = count == 1 ? 0 : integerOf(value->items.front());
    if (!slot || *slot < 0 || *slot >= count)
        return std::nullopt;
    return m_layout->firstPlace[value->integer] + *slot;
}

bool Valuation::addAccesses(Value value, Access like, std::vector<Access>& accesses) const {
    if (const auto place = placeOf(value)) {
        like.place = *place;
        accesses.push_back(like);
        return true;
    }
    // A slice, or a tile plus an offset.
    if (value->is(Kind::Item) || value->is(Kind::Operator)) {
        like.isWhole = false;
        return addAccesses(value->items.front(), like, accesses);
    }
    if (const Value chosen = value->is(Kind::Choice) ? chosenOf(value) : nullptr)
        return addAccesses(chosen, like, accesses);
    const Referents referents = referentsOf(*m_function, value);
    like.isCertain = false;
    for (const Buffer buffer : referents.buffers) {
        if (!buffer.isTile)
            continue;
        for (like.place = m_layout->firstPlace[buffer.index]; like.place < m_layout->firstPlace[buffer.index + 1];
             ++like.place)
            accesses.push_back(like);
    }
    return referents.isCertain;
}

void Valuation::assign(const std::vector<Assignment>& assignments) {
    std::vector<Content> contents;
    contents.reserve(assignments.size());
    for (const Assignment& assignment : assignments)
        contents.push_back({integerOf(assignment.value), placeOf(assignment.value)});
    for (std::size_t index = 0; index < contents.size(); ++index)
        m_variables[assignments[index].variable] = contents[index];
}

void Valuation::setCounter(std::size_t variable, std::optional<long long> value) {
    m_variables[variable] = {.integer = value};
}

void Valuation::forget(const Block& block) {
    for (const Statement& statement : block) {
        for (const Assignment& assignment : statement.assignments)
            m_variables[assignment.variable] = {};
        forget(statement.body);
        forget(statement.orElse);
    }
}

void Valuation::merge(const Valuation& other) {
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        if (m_variables[index] != other.m_variables[index])
            m_variables[index] = {};
    }
}

} // namespace kshelf::checks
