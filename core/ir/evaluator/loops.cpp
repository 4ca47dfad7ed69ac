// A loop over constants is unrolled. Any other is emitted once, after trial runs have found what it changes.
#include "core/base/phrase.h"
#include "core/ir/arithmetic.h"
#include "core/ir/evaluator/evaluator.h"

#include <algorithm>
#include <utility>

namespace kshelf::ir {
namespace {

constexpr int mostTrials = 8;
constexpr int mostWhileRounds = 256;

bool isConstant(Value value) {
    return value->isNumber() || value->is(Kind::Text) || value->is(Kind::Name) || value->is(Kind::None) ||
           ((value->is(Kind::Record) || value->is(Kind::Slot)) && std::ranges::all_of(value->items, isConstant));
}

bool isList(Value value) {
    return value->is(Kind::List) || value->is(Kind::Sequence) || objectOf(value, Object::Type::List) != nullptr;
}

/// Whether it only refers to objects from before a loop, whose own cells carry what the loop changes in them.
bool isAlias(Value value, std::size_t birth) {
    return std::ranges::all_of(Evaluator::leavesOf(value), [&](Value leaf) {
        return leaf->is(Kind::Object) && leaf->object->contents.birth < birth;
    });
}

} // namespace

Value Evaluator::rangeOf(const Values& bounds, Span span) {
    if (bounds.empty() || bounds.size() > 3)
        return unknown(span);
    const Values items{bounds.size() > 1 ? bounds[0] : terms().integer(0), bounds[bounds.size() > 1 ? 1 : 0],
                       bounds.size() > 2 ? bounds[2] : terms().integer(1)};
    static constexpr std::string_view names[]{"start", "stop", "step"};
    return make({.kind = Kind::Record, .text = "range", .items = items, .names = names}, span);
}

void Evaluator::runFor(const python::For& loop) {
    const Value ended = iterate(*loop.iterable, evaluate(*loop.iterable), [&](Value element) {
        if (const auto* name = loop.target->as<python::Name>();
            name != nullptr && element->is(Kind::Variable) && m_output.variables[element->integer].isCounter)
            m_output.variables[element->integer].name = name->id;
        assign(*loop.target, element);
        runBlock(loop.body);
    });
    if (!loop.orElse.empty())
        branchOn(
            ended, loop.span, [&] { return runBlock(loop.orElse), nullptr; }, [] { return nullptr; });
}

void Evaluator::runWhile(const python::While& loop) {
    const std::size_t statements = m_block->size();
    int rounds = 0;
    const auto unrolled = unroll([&]() -> std::optional<bool> {
        const auto holds = truthOf(conditionOf(evaluate(*loop.test), loop.test->span));
        // Only a loop that computes a constant is worth unrolling.
        if (!holds || m_block->size() != statements || ++rounds > mostWhileRounds)
            return std::nullopt;
        if (*holds)
            runBlock(loop.body);
        return holds;
    });
    const Value ended = unrolled ? terms().boolean(*unrolled) : emitLoop(loop, nullptr, [&](Value) {
        const auto stop = [&] { return jump(Statement::Kind::Break, loop.test->span), nullptr; };
        branchOn(
            conditionOf(evaluate(*loop.test), loop.test->span), loop.span, [] { return nullptr; }, stop);
        runBlock(loop.body);
    });
    if (!loop.orElse.empty())
        branchOn(
            ended, loop.span, [&] { return runBlock(loop.orElse), nullptr; }, [] { return nullptr; });
}

Value Evaluator::iterate(const python::Node& site, Value iterable, const Round& round) {
    if (iterable->is(Kind::Record) && iterable->text == "range" && iterable->field("step") != nullptr &&
        iterable->items.size() == 3)
        return emitLoop(site, iterable, round);
    const Value elements = elementsOf(iterable, site.span);
    if (elements == nullptr || !elements->is(Kind::List)) {
        const Value element = anyElementOf(iterable, site.span);
        return emitLoop(site, rangeOf({unknown(site.span)}, site.span), [&](Value) { round(element); });
    }
    std::size_t next = 0;
    const auto unrolled = unroll([&]() -> std::optional<bool> {
        // The loop has changed what it goes through.
        if (iterable->is(Kind::Object) &&
            !std::ranges::equal(map(iterable, site.span, std::identity())->items, elements->items, same))
            return std::nullopt;
        const bool hasNext = next < elements->items.size();
        if (hasNext)
            round(withOrigin(elements->items[next++], elements->origin));
        return hasNext;
    });
    if (unrolled)
        return terms().boolean(*unrolled);
    const Values items(elements->items.begin(), elements->items.end());
    return emitLoop(site, rangeOf({terms().integer(static_cast<long long>(items.size()))}, site.span),
                    [&](Value counter) { round(choose(counter, items, site.span)); });
}

std::optional<bool> Evaluator::unroll(const std::function<std::optional<bool>()>& round) {
    if (!m_isReachable)
        return true;
    const Checkpoint before = checkpoint();
    Loop loop{.branches = m_assumptions.size()};
    Loop* const outer = std::exchange(m_activation->loop, &loop);
    std::optional<bool> goesOn = true;
    while (goesOn == true && !loop.isBroken && !loop.mustRetry && spend({})) {
        goesOn = round();
        m_isReachable = m_isReachable || loop.isBroken || std::exchange(loop.isContinued, false);
    }
    m_activation->loop = outer;
    if (goesOn && !loop.mustRetry)
        return !loop.isBroken;
    restore(before);
    return std::nullopt;
}

Value Evaluator::emitLoop(const python::Node& site, Value range, const Round& round) {
    if (!spend(site.span))
        return unknown(site.span);
    // A recursive call may reach this loop again, so the list is borrowed.
    std::vector<Carried> carried = std::move(m_carried[{&site, m_callChain}]);
    const Checkpoint before = checkpoint();
    const Value counter =
        range != nullptr ? newVariable("i", {range->items.begin(), range->items.end()}, true) : nullptr;
    Loop loop;
    Block body;
    for (int trial = 1; trial == 1 || (loop.mustRetry && !m_limitPassedAt); ++trial) {
        restore(before);
        Statement entry{.kind = Statement::Kind::Assign, .span = site.span};
        for (Carried& each : carried) {
            const Value first = each.cell->value;
            if (trial >= mostTrials)
                each.pattern = unknown(site.span, phrase("This loop changes it."));
            else if (first == nullptr && isAlias(each.sample, before.birth))
                each.pattern = anyOf({each.sample}, site.span);
            else
                each.pattern = patternOf(each.cell->name, first, each.sample, site.span);
            if (first != nullptr)
                connect(each.pattern, first, before.birth, entry.assignments);
            m_heap.set(*each.cell, each.pattern);
        }
        addStatement(std::move(entry));
        loop = {.carried = &carried, .mark = m_heap.mark(), .birth = before.birth};
        Loop* const outer = std::exchange(m_activation->loop, &loop);
        m_assumptions.emplace_back(unknown(site.span), 0);
        body = collect([&] {
            round(counter);
            carryToNextRound(loop, site.span);
        });
        m_assumptions.pop_back();
        m_activation->loop = outer;
    }
    undoKeepingNewObjects(loop.mark, loop.birth);
    m_isReachable = true;
    addStatement({.kind = range != nullptr ? Statement::Kind::For : Statement::Kind::While,
                  .span = site.span,
                  .index = range != nullptr ? static_cast<std::size_t>(counter->integer) : 0,
                  .body = std::move(body)});
    m_isReachable = range != nullptr || loop.isBroken;
    m_carried[{&site, m_callChain}] = std::move(carried);
    return loop.isBroken ? unknown(site.span) : terms().boolean(true);
}

void Evaluator::jump(Statement::Kind kind, Span span) {
    Loop* const loop = m_activation->loop;
    if (loop == nullptr || !m_isReachable)
        return;
    const bool breaks = kind == Statement::Kind::Break;
    if (loop->carried != nullptr) {
        carryToNextRound(*loop, span);
        addStatement({.kind = kind, .span = span});
        loop->isBroken = loop->isBroken || breaks;
    } else if (m_assumptions.size() != loop->branches) {
        loop->mustRetry = true;
    } else {
        (breaks ? loop->isBroken : loop->isContinued) = true;
    }
    m_isReachable = false;
}

void Evaluator::carryToNextRound(Loop& loop, Span span) {
    if (!spend(span, (m_heap.mark() - loop.mark) / 4))
        return;
    Statement update{.kind = Statement::Kind::Assign, .span = span};
    std::vector<Carried>& carried = *loop.carried;
    for (const auto& [cell, value] : m_heap.changesSince(loop.mark)) {
        if (cell->birth >= loop.birth || value == nullptr)
            continue;
        spend(span, carried.size() / 16);
        const auto known = std::ranges::find(carried, cell, &Carried::cell);
        if (known == carried.end()) {
            carried.push_back({cell, value});
            loop.mustRetry = true;
        } else if (known->pattern == nullptr || !connect(known->pattern, value, loop.birth, update.assignments)) {
            known->sample = anyOf({known->sample, value}, span);
            loop.mustRetry = true;
        }
    }
    addStatement(std::move(update));
}

/// What a cell holds at the start of any round, with a variable for each part that varies. `entry` may be null.
Value Evaluator::patternOf(std::string_view name, Value entry, Value sample, Span span) {
    if (entry == nullptr) {
        // It is first bound in the loop, so after it a container is known by what it last held.
        const Value held = freeze(sample);
        if (isConstant(held) || held->is(Kind::Group))
            return held;
        if (!isConcrete(held))
            return newVariable(name, {held});
        if (!held->is(Kind::List) && !held->is(Kind::Record))
            return unknown(span, phrase("This loop changes it."), {held});
        Values parts;
        for (const Value part : held->items)
            parts.push_back(patternOf(name, nullptr, part, span));
        return make({.kind = held->kind, .text = held->text, .items = parts, .names = held->names}, span);
    }
    if (same(entry, sample) && (isConstant(sample) || isConcrete(sample)))
        return entry;
    if (!isConcrete(entry) && !isConcrete(sample))
        return newVariable(name, {entry, sample});
    const auto isOnlyLists = [](Value value) { return std::ranges::all_of(leavesOf(value), isList); };
    if (!isOnlyLists(entry) || !isOnlyLists(sample))
        return anyOf({entry, sample}, span);
    const Value first = map(entry, span, std::identity());
    const Value later = map(sample, span, std::identity());
    if (!first->is(Kind::List) || !later->is(Kind::List) || first->items.size() != later->items.size())
        return sequenceOf(anyElementOf(concatenate(first, later, span), span), span);
    Values items;
    for (std::size_t index = 0; index < first->items.size(); ++index)
        items.push_back(patternOf(name, first->items[index], later->items[index], span));
    return tupleOf(items, span);
}

/// Adds the assignments that make the pattern stand for the value. False if it cannot.
bool Evaluator::connect(Value pattern, Value value, std::size_t birth, std::vector<Assignment>& assignments) {
    if (same(pattern, value) || pattern->is(Kind::Unknown) || pattern->is(Kind::Sequence))
        return true;
    if (pattern->is(Kind::Variable)) {
        m_output.variables[pattern->integer].sources.push_back(value);
        assignments.push_back({static_cast<std::size_t>(pattern->integer), value});
        return !isConcrete(value);
    }
    if (pattern->is(Kind::Group))
        return value->is(Kind::Group) && value->integer == pattern->integer && value->object->contents.birth >= birth;
    if (pattern->is(Kind::List) || pattern->is(Kind::Record)) {
        const Value elements = pattern->is(Kind::List) ? elementsOf(value, {}) : freeze(value);
        bool fits = elements != nullptr && elements->is(pattern->kind) &&
                    elements->items.size() == pattern->items.size() &&
                    std::ranges::equal(elements->names, pattern->names);
        for (std::size_t index = 0; fits && index < pattern->items.size(); ++index)
            fits = connect(pattern->items[index], elements->items[index], birth, assignments);
        return fits;
    }
    if (!pattern->is(Kind::Choice))
        return false;
    // Each round makes its objects anew, and the one from the trial stands for them all.
    const Values known = leavesOf(pattern);
    return std::ranges::all_of(leavesOf(value), [&](Value leaf) {
        return !isConcrete(leaf) || leaf->object == nullptr || leaf->object->contents.birth >= birth ||
               std::ranges::any_of(known, [&](Value other) { return same(leaf, other); });
    });
}

Evaluator::Checkpoint Evaluator::checkpoint() const {
    return {m_heap.mark(), m_heap.clock(), m_block->size(), m_gaps.size(), m_activation->exits.size()};
}

/// A sample from a trial run may be an object that the trial made, so those keep their contents.
void Evaluator::undoKeepingNewObjects(Heap::Mark mark, std::size_t birth) {
    const Heap::Changes changes = m_heap.changesSince(mark);
    m_heap.undo(mark);
    for (const auto& [cell, value] : changes) {
        if (cell->birth >= birth)
            m_heap.set(*cell, value);
    }
}

void Evaluator::restore(const Checkpoint& checkpoint) {
    undoKeepingNewObjects(checkpoint.mark, checkpoint.birth);
    m_block->resize(checkpoint.statements);
    m_gaps.resize(checkpoint.gaps);
    m_activation->exits.resize(checkpoint.exits);
    m_isReachable = true;
}

} // namespace kshelf::ir
