#include "core/anatomy/matmul_chains.h"

#include "core/anatomy/traversal.h"
#include "core/ir/arithmetic.h"
#include "core/ir/operation_table.h"

#include <algorithm>

namespace kshelf {
namespace {

using ir::Kind;
using ir::Operator;

struct Phases {
    int partial = 0;
    int mayBeFinal = 0;
};

Phases phasesIn(const ir::Function& function, const ir::Block& block) {
    Phases phases;
    forEachStatement(block, [&](const ir::Statement& statement) {
        if (statement.kind != ir::Statement::Kind::Operation)
            return;
        const ir::Operation& operation = function.operations[statement.index];
        const ir::Argument* phase = operation.find("phase");
        if (operation.info->family == ir::OperationInfo::Family::Matmul)
            ++(phase != nullptr && ir::memberOf(phase->value) == "Partial" ? phases.partial : phases.mayBeFinal);
    });
    return phases;
}

/// The size in a term that only adds a constant to it, takes one away, or divides it by one. Else null.
ir::Value growingSizeIn(ir::Value value) {
    if (value->is(Kind::Extent))
        return value->items[0]->is(Kind::Parameter) ? value : nullptr;
    const bool grows =
        value->op == Operator::Add || value->op == Operator::Subtract || value->op == Operator::FloorDivide;
    return value->is(Kind::Operator) && grows && value->items[1]->asInteger() > 0 ? growingSizeIn(value->items[0])
                                                                                  : nullptr;
}

/// The least size for which such a term is at least `wanted`.
std::optional<long long> leastSize(ir::Value value, long long wanted) {
    if (value->is(Kind::Extent))
        return wanted;
    const Operator inverse = value->op == Operator::Add        ? Operator::Subtract
                             : value->op == Operator::Subtract ? Operator::Add
                                                               : Operator::Multiply;
    const auto inner = ir::foldIntegers(inverse, wanted, value->items[1]->integer);
    return inner ? leastSize(value->items[0], *inner) : std::nullopt;
}

/// For `if counter == start:`, where every matmul that may be final is in the other branch.
std::optional<ShapeCondition> conditionOf(const ir::Function& function, const ir::Statement& branch, int finals) {
    const ir::Value test = branch.condition;
    const bool isFirst = test->op == Operator::Equal;
    if (!test->is(Kind::Operator) || !(isFirst || test->op == Operator::NotEqual || test->op == Operator::Greater) ||
        !test->items[0]->is(Kind::Variable) || !function.variables[test->items[0]->integer].isCounter)
        return std::nullopt;
    const ir::Values& bounds = function.variables[test->items[0]->integer].sources;
    const auto start = bounds[0]->asInteger();
    const long long step = bounds[2]->asInteger().value_or(0);
    const ir::Value size = growingSizeIn(bounds[1]);
    if (!start || start != test->items[1]->asInteger() || step <= 0 || size == nullptr ||
        phasesIn(function, isFirst ? branch.body : branch.orElse).partial == 0 ||
        phasesIn(function, isFirst ? branch.orElse : branch.body).mayBeFinal != finals)
        return std::nullopt;
    const auto least = leastSize(bounds[1], *start + step + 1);
    if (!least || *least <= 1)
        return std::nullopt;
    return ShapeCondition{ShapeCondition::Kind::AtLeast, static_cast<std::size_t>(size->items[0]->integer),
                          static_cast<std::size_t>(size->integer), *least, function.lineOf(branch.span)};
}

} // namespace

std::optional<ShapeCondition> shortestChainOf(const ir::Function& function) {
    const int finals = phasesIn(function, function.body).mayBeFinal;
    std::optional<ShapeCondition> found;
    forEachStatement(function.body, [&](const ir::Statement& statement) {
        if (statement.kind == ir::Statement::Kind::If && finals > 0 && !found)
            found = conditionOf(function, statement, finals);
    });
    return found;
}

} // namespace kshelf
