// Code that may or may not run: each way is evaluated from the same state, and the states are joined.
#include "core/ir/arithmetic.h"
#include "core/ir/evaluator/evaluator.h"

#include <algorithm>
#include <utility>

namespace kshelf::ir {
namespace {

constexpr std::uint32_t largestChoiceOfObjects = 400;

bool isBoolean(Value value) {
    if (value->is(Kind::Choice))
        return std::ranges::all_of(value->alternatives(), isBoolean);
    const bool compares = (value->op >= Operator::Equal && value->op <= Operator::NotIn) ||
                          value->op == Operator::Not || value->op == Operator::Truth;
    return value->is(Kind::Boolean) || value->is(Kind::OnCube) || (value->is(Kind::Operator) && compares);
}

/// Item `index` of each value.
Values column(const Values& values, std::size_t index) {
    Values items;
    for (const Value value : values)
        items.push_back(value->items[index]);
    return items;
}

void addLeaves(Value value, Values& leaves) {
    if (value->is(Kind::Choice)) {
        for (const Value alternative : value->alternatives())
            addLeaves(alternative, leaves);
    } else if (std::ranges::none_of(leaves, [&](Value known) { return same(known, value); })) {
        leaves.push_back(value);
    }
}

} // namespace

Values Evaluator::leavesOf(Value value) {
    Values leaves;
    addLeaves(value, leaves);
    return leaves;
}

bool Evaluator::isConcrete(Value value) {
    if (value->is(Kind::Choice))
        return std::ranges::any_of(value->alternatives(), isConcrete);
    return value->is(Kind::Object) || value->is(Kind::List) || value->is(Kind::Sequence) || value->is(Kind::Record) ||
           value->is(Kind::Group);
}

Value Evaluator::choose(Value selector, Values alternatives, Span span) {
    const auto possible = std::ranges::find_if(alternatives, [](Value value) { return value != nullptr; });
    if (possible == alternatives.end())
        return nullptr;
    const Value first = *possible;
    std::ranges::replace(alternatives, nullptr, first);
    if (std::ranges::all_of(alternatives, [&](Value value) { return same(value, first); }))
        return first;
    // A choice of tuples is a tuple of choices, and a choice among one group's slots is a slot.
    const auto hasSameForm = [&](Value value) {
        return value->kind == first->kind && value->integer == first->integer &&
               value->items.size() == first->items.size() && value->text == first->text &&
               std::ranges::equal(value->names, first->names);
    };
    const bool hasParts =
        first->is(Kind::List) || first->is(Kind::Slot) || (first->is(Kind::Record) && !first->items.empty());
    if (hasParts && std::ranges::all_of(alternatives, hasSameForm)) {
        Values items;
        for (std::size_t index = 0; index < first->items.size(); ++index)
            items.push_back(choose(selector, column(alternatives, index), span));
        return make({.kind = first->kind,
                     .integer = first->integer,
                     .text = first->text,
                     .items = items,
                     .names = first->names},
                    span);
    }
    alternatives.insert(alternatives.begin(), selector);
    const Value choice = make({.kind = Kind::Choice, .items = alternatives, .origin = selector->origin}, span);
    if (choice->weight <= largestChoiceOfObjects || selector->is(Kind::Unknown))
        return choice;
    return anyOf({choice}, span);
}

Value Evaluator::anyOf(const Values& alternatives, Span span) {
    Values leaves;
    for (const Value alternative : alternatives) {
        if (spend(span, leaves.size() / 8) || leaves.empty())
            addLeaves(alternative, leaves);
    }
    return leaves.empty() ? unknown(span) : choose(unknown(span), leaves, span);
}

Value Evaluator::underAssumptions(Value value) const {
    while (value->is(Kind::Choice)) {
        const auto known = std::ranges::find_if(
            m_assumptions, [&](const auto& assumption) { return same(assumption.first, value->items[0]); });
        if (known == m_assumptions.end() || known->second >= value->alternatives().size())
            break;
        value = value->alternatives()[known->second];
    }
    return value;
}

Value Evaluator::conditionOf(Value value, Span span) {
    const Value condition = isBoolean(value) ? value : operate(Operator::Truth, value, nullptr, span);
    if (isBoolean(value) && !value->is(Kind::Boolean))
        m_domain->use(Use::Truth, {value}, span);
    for (const auto& [selector, arm] : m_assumptions) {
        if (same(selector, condition))
            return terms().boolean(arm != 0);
    }
    return condition;
}

Value Evaluator::branchOn(Value condition, Span span, const std::function<Value()>& then,
                          const std::function<Value()>& otherwise) {
    const auto holds = truthOf(condition);
    if (!holds)
        return branch(condition, 2, span, [&](std::size_t arm) { return arm != 0 ? then() : otherwise(); });
    if (m_domain->followsDeadCode())
        runDeadCode(span, *holds ? otherwise : then);
    const Value outer = std::exchange(m_guard, joinOrigins(m_guard, condition->origin));
    const Value value = *holds ? then() : otherwise();
    m_guard = outer;
    return value != nullptr && value->isNumber() ? withOrigin(value, condition->origin) : value;
}

void Evaluator::runDeadCode(Span span, const std::function<Value()>& code) {
    if (!spend(span))
        return;
    const Checkpoint before = checkpoint();
    const std::optional<Loop> loop = m_activation->loop != nullptr ? std::optional(*m_activation->loop) : std::nullopt;
    m_assumptions.emplace_back(unknown(span), 0);
    Block body = collect([&] { code(); });
    m_assumptions.pop_back();
    restore(before);
    if (loop)
        *m_activation->loop = *loop;
    if (!body.empty())
        addStatement(
            {.kind = Statement::Kind::If, .span = span, .condition = terms().boolean(false), .body = std::move(body)});
}

Value Evaluator::branch(Value selector, std::size_t count, Span span, const std::function<Value(std::size_t)>& arm) {
    if (!spend(span, count))
        return unknown(span);
    const Heap::Mark mark = m_heap.mark();
    std::vector<Block> blocks(count);
    std::vector<Exit> states(count);
    std::vector<const Exit*> exits(count);
    for (std::size_t index = 0; index < count; ++index) {
        m_assumptions.emplace_back(selector, index);
        blocks[index] = collect([&] { states[index].value = arm(index); });
        m_assumptions.pop_back();
        if (std::exchange(m_isReachable, true)) {
            states[index].changes = m_heap.changesSince(mark);
            exits[index] = &states[index];
        }
        spend(span, (m_heap.mark() - mark) / 4);
        m_heap.undo(mark);
    }
    if (count == 2 && (!blocks[0].empty() || !blocks[1].empty())) {
        addStatement({.kind = Statement::Kind::If,
                      .span = span,
                      .condition = selector,
                      .body = std::move(blocks[1]),
                      .orElse = std::move(blocks[0])});
    }
    for (std::size_t index = 0; count != 2 && index < count; ++index) {
        if (blocks[index].empty())
            continue;
        const Value taken = terms().make({.kind = Kind::Operator, .op = Operator::Equal},
                                         {selector, terms().integer(static_cast<long long>(index))});
        addStatement({.kind = Statement::Kind::If, .span = span, .condition = taken, .body = std::move(blocks[index])});
    }
    return join(selector, exits, span);
}

Value Evaluator::join(Value selector, const std::vector<const Exit*>& exits, Span span) {
    m_isReachable = std::ranges::any_of(exits, [](const Exit* exit) { return exit != nullptr; });
    std::vector<Cell*> cells; // in the order of the code, so that the output never depends on addresses
    std::unordered_map<Cell*, Values> after;
    Values results(exits.size());
    for (std::size_t index = 0; index < exits.size(); ++index) {
        if (exits[index] == nullptr)
            continue;
        results[index] = exits[index]->value;
        for (const auto& [cell, value] : exits[index]->changes) {
            const auto [entry, isNew] = after.try_emplace(cell);
            for (std::size_t other = 0; isNew && other < exits.size(); ++other)
                entry->second.push_back(exits[other] != nullptr ? cell->value : nullptr);
            if (isNew)
                cells.push_back(cell);
            entry->second[index] = value;
        }
    }
    spend(span, cells.size() * exits.size() / 2);
    for (Cell* const cell : cells) {
        if (!cell->isDead)
            m_heap.set(*cell, choose(selector, std::move(after[cell]), span));
    }
    return m_isReachable ? choose(selector, std::move(results), span) : unknown(span);
}

Value Evaluator::distribute(Value choice, Span span, const std::function<Value(Value)>& work) {
    const Value known = underAssumptions(choice);
    const Value value = known != choice ? work(known)
                                        : branch(choice->items[0], choice->alternatives().size(), span,
                                                 [&](std::size_t arm) { return work(choice->alternatives()[arm]); });
    return value != nullptr ? value : unknown(span);
}

/// Each core has its own variables, so what one kind of core changes, the other still sees unchanged.
void Evaluator::runSection(Section section, Span span, const Action& body) {
    if (!spend(span))
        return;
    const Value onCube = terms().make({.kind = Kind::OnCube});
    const std::size_t arm = section == Section::Cube ? 1 : 0;
    const Heap::Mark mark = m_heap.mark();
    const Section outer = std::exchange(m_section, section);
    m_assumptions.emplace_back(onCube, arm);
    Block block = collect(body);
    m_assumptions.pop_back();
    m_section = outer;
    const Exit inside{m_heap.changesSince(mark)};
    const Exit outside;
    std::vector<const Exit*> exits{&outside, &outside};
    exits[arm] = std::exchange(m_isReachable, true) ? &inside : nullptr;
    m_heap.undo(mark);
    addStatement({.kind = Statement::Kind::Section, .span = span, .section = section, .body = std::move(block)});
    join(onCube, exits, span);
}

} // namespace kshelf::ir
