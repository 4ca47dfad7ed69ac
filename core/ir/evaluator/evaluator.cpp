#include "core/ir/evaluator/evaluator.h"

#include "core/base/phrase.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kshelf::ir {
namespace {

// The largest real kernel takes a tenth of this.
constexpr std::size_t stepsInRun = 1'000'000;
constexpr std::size_t stepsInFile = 3'000'000;
constexpr std::size_t stepsForByte = 4;
constexpr int deepestNesting = 500;
constexpr std::uint32_t largestTerm = 8192;
/// A larger expression goes into a variable, so that walking any operand is cheap.
constexpr std::uint32_t largestExpression = 200;

const python::Name* rootOf(const python::Expr& expression) {
    if (const auto* attribute = expression.as<python::Attribute>())
        return rootOf(*attribute->value);
    if (const auto* subscript = expression.as<python::Subscript>())
        return rootOf(*subscript->value);
    return expression.as<python::Name>();
}

/// Whether the statement changes the object that this use of a name stands for.
bool changes(const python::Stmt& statement, const python::Name* name) {
    const auto isPartOfName = [&](const python::Expr* target) { return rootOf(*target) == name; };
    if (const auto* assignment = statement.as<python::Assign>())
        return std::ranges::any_of(assignment->targets, isPartOfName);
    if (const auto* assignment = statement.as<python::AugAssign>())
        return isPartOfName(assignment->target);
    if (const auto* deletion = statement.as<python::Delete>())
        return std::ranges::any_of(deletion->targets, isPartOfName);
    const auto* expression = statement.as<python::ExprStmt>();
    const auto* call = expression != nullptr ? expression->value->as<python::Call>() : nullptr;
    return call != nullptr && call->function->is<python::Attribute>() && isPartOfName(call->function);
}

bool isInFunction(const python::Scope* scope) {
    return scope != nullptr && (scope->kind == python::Scope::Kind::Function || isInFunction(scope->parent));
}

} // namespace

Values Arguments::positional() const {
    Values values;
    for (const Argument& argument : list) {
        if (argument.keyword.empty())
            values.push_back(argument.value);
    }
    return values;
}

Value Arguments::find(std::string_view keyword, std::optional<std::size_t> position) const {
    std::size_t next = 0;
    for (const Argument& argument : list) {
        if (argument.keyword.empty() ? position == next++ : argument.keyword == keyword)
            return argument.value->is(Kind::None) ? nullptr : argument.value;
    }
    return nullptr;
}

Evaluator::Evaluator(const python::SemanticModel& model)
    : m_model(model), m_output{.terms = std::make_shared<Terms>()},
      m_globals(&m_heap.newFrame(model.moduleScope(), nullptr)),
      m_fileStepsLeft(stepsInFile + stepsForByte * model.module().text.size()) {}

Evaluator::Run Evaluator::run(Domain& domain, Frame& frame, const Action& work) {
    Activation outermost{.mark = m_heap.mark()};
    m_domain = &domain;
    m_frame = &frame;
    m_activation = &outermost;
    m_isReachable = true;
    m_limitPassedAt.reset();
    m_carried.clear();
    const std::size_t allowance = std::min(stepsInRun, m_fileStepsLeft);
    m_stepsLeft = allowance;
    Block body = collect(work);
    m_fileStepsLeft -= allowance - m_stepsLeft;
    m_activation = nullptr;
    if (m_limitPassedAt)
        m_gaps.push_back({*m_limitPassedAt, phrase("The work limit was reached here; the rest was not read."), true});
    return {std::move(body), std::exchange(m_gaps, {}), m_limitPassedAt};
}

Evaluator::Run Evaluator::importModule(Domain& domain) {
    Run all;
    for (const python::Stmt* statement : m_model.module().body) {
        const Heap::Mark before = m_heap.mark();
        Run one = run(domain, *m_globals, [&] { runStatement(*statement); });
        std::ranges::move(one.body, std::back_inserter(all.body));
        std::ranges::move(one.gaps, std::back_inserter(all.gaps));
        if (m_isReachable && !m_limitPassedAt)
            continue;
        // It did not run to its end, so nothing is known of what it touches.
        run(domain, *m_globals, [&] {
            const Value lost = unknown(statement->span);
            for (const auto& [cell, value] : m_heap.changesSince(before))
                m_heap.set(*cell, lost);
            python::walk(*statement, [&](const python::Node& node) {
                const auto* name = node.as<python::Name>();
                const auto binds = [&](const python::Binding& binding) { return binding.name == name; };
                Cell* const cell = name != nullptr ? cellOf(*name) : nullptr;
                if (cell != nullptr && std::ranges::any_of(m_model.symbolOf(*name).bindings, binds))
                    m_heap.set(*cell, lost);
                else if (cell != nullptr && cell->value != nullptr)
                    forget(cell->value, name->span);
            });
        });
    }
    run(domain, *m_globals, [&] { forgetWhatFunctionsChange(); });
    return all;
}

/// Anyone may call a function after the import, and so may code that is not followed.
void Evaluator::forgetWhatFunctionsChange() {
    for (const python::Symbol* symbol : m_model.moduleScope().symbols) {
        Cell& cell = m_globals->cells[symbol->index];
        for (const python::Reference& reference : symbol->references) {
            if (cell.value != nullptr && cell.value->is(Kind::Object) && isInFunction(reference.scope) &&
                changes(*reference.statement, reference.name))
                forget(cell.value, reference.name->span, 1);
        }
        spend({}, 1 + symbol->references.size() / 8);
        for (const python::Binding& binding : symbol->bindings) {
            if (isInFunction(binding.scope) && binding.kind != python::Binding::Kind::Import)
                m_heap.set(cell, unknown(binding.name->span, phrase("`{}` is changed by a function.", symbol->name)));
        }
    }
}

void Evaluator::forgetGlobals(Span span) {
    for (Cell& cell : m_globals->cells) {
        const bool isDefinition =
            cell.value != nullptr &&
            (cell.value->is(Kind::Name) || (cell.value->is(Kind::Object) && cell.value->object->definition != nullptr));
        if (cell.value != nullptr && !isDefinition && spend(span))
            m_heap.set(cell, unknown(span));
    }
}

bool Evaluator::changesOuterState(const python::Node& definition) const {
    bool found = false;
    const python::Stmt* statement = nullptr;
    const Span own = definition.span;
    python::walk(definition, [&](const python::Node& node) {
        statement = node.kind >= python::NodeKind::ExprStmt ? static_cast<const python::Stmt*>(&node) : statement;
        const auto* name = node.as<python::Name>();
        const auto isOutside = [&](const python::Binding& binding) {
            return binding.kind != python::Binding::Kind::Import && !own.holds(binding.name->span.begin);
        };
        found = found || node.is<python::ScopeDeclaration>() ||
                (name != nullptr && statement != nullptr && changes(*statement, name) &&
                 std::ranges::any_of(m_model.symbolOf(*name).bindings, isOutside));
    });
    return found;
}

Value Evaluator::functionOf(const python::Node& definition) const {
    const auto found = m_functions.find(&definition);
    return found != m_functions.end() ? found->second : nullptr;
}

bool Evaluator::spend(Span span, std::size_t steps) {
    if (!m_limitPassedAt && (steps > m_stepsLeft || m_depth > deepestNesting))
        m_limitPassedAt = span;
    m_stepsLeft -= std::min(steps, m_stepsLeft);
    return m_isReachable && !m_limitPassedAt;
}

Block Evaluator::collect(const Action& work) {
    Block block;
    Block* const outer = std::exchange(m_block, &block);
    work();
    m_block = outer;
    return block;
}

void Evaluator::addStatement(Statement statement) {
    if (m_isReachable && (statement.kind != Statement::Kind::Assign || !statement.assignments.empty()))
        m_block->push_back(std::move(statement));
}

Value Evaluator::addOperation(Operation operation) {
    for (Argument& argument : operation.arguments) {
        argument.value = freeze(argument.value);
        argument.parameter = argument.keyword;
    }
    operation.section = m_section;
    operation.call = m_call;
    const std::size_t index = m_output.operations.size();
    if (spend(operation.span, operation.arguments.size() + 2))
        addStatement(Statement{.kind = Statement::Kind::Operation, .span = operation.span, .index = index});
    m_output.operations.push_back(std::move(operation));
    return terms().make({.kind = Kind::Result, .integer = static_cast<long long>(index)});
}

void Evaluator::addGap(Gap gap) {
    for (Value& value : gap.escaped)
        value = freeze(value);
    if (spend(gap.span))
        m_gaps.push_back(std::move(gap));
}

Value Evaluator::unknown(Span span, std::string_view reason, const Values& inputs) {
    Term term{.kind = Kind::Unknown, .text = terms().keep(reason), .items = inputs, .span = span};
    const Value value = terms().make(term);
    term.items = {};
    return value->weight <= largestExpression ? value : terms().make(term);
}

Value Evaluator::make(const Term& term, Span span) {
    spend(span, term.items.size() / 8);
    const Value value = terms().make(term);
    if (value->weight > largestTerm)
        return unknown(span, phrase("This value is too large to follow."));
    if (value->weight <= largestExpression || !(value->is(Kind::Operator) || value->is(Kind::Choice)) ||
        isConcrete(value))
        return value;
    const Value variable = newVariable({}, {value});
    addStatement({.kind = Statement::Kind::Assign,
                  .span = span,
                  .assignments = {{static_cast<std::size_t>(variable->integer), value}}});
    return withOrigin(variable, value->origin);
}

Value Evaluator::newVariable(std::string_view name, Values sources, bool isCounter) {
    m_output.variables.push_back({name, std::move(sources), isCounter});
    return terms().make({.kind = Kind::Variable, .integer = static_cast<long long>(m_output.variables.size() - 1)});
}

Value Evaluator::joinOrigins(Value first, Value second) {
    if (first == nullptr || second == nullptr || first == second)
        return first != nullptr ? first : second;
    return terms().make({.kind = Kind::List}, {first, second});
}

Value Evaluator::withOrigin(Value value, Value origin) {
    if (origin == nullptr || origin == value->origin)
        return value;
    Term term = *value;
    term.origin = joinOrigins(value->origin, origin);
    return make(term, {});
}

Cell* Evaluator::cellOf(const python::Name& name) {
    const python::Symbol& symbol = m_model.symbolOf(name);
    for (Frame* frame = m_frame; frame != nullptr; frame = frame->parent) {
        if (frame->scope == symbol.scope)
            return &frame->cells[symbol.index];
    }
    return nullptr;
}

void Evaluator::bind(const python::Name& name, Value value) {
    Cell* const cell = cellOf(name);
    if (cell == nullptr || !m_isReachable)
        return;
    value = m_domain->assigned(name, value);
    m_heap.set(*cell, value->isNumber() ? withOrigin(value, m_guard) : value);
}

} // namespace kshelf::ir
