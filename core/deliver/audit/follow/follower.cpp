#include "core/deliver/audit/follow/follower.h"

#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follow.h"
#include "core/python/words.h"

#include <utility>

namespace kshelf::audit {
namespace {

constexpr std::size_t workForWalk = 400'000;
constexpr int deepestNesting = 300; // of statements, expressions and calls together, which share the stack

} // namespace

std::string originAt(const python::Node& expression) {
    return '@' + std::to_string(expression.span.begin) + '-' + std::to_string(expression.span.end);
}

Follower::Follower(HostCode& code, Origins& tensors) : m_code(code), m_tensors(tensors), m_globals(newObject()) {
    m_frames.push_back({.scope = m_globals});
}

std::optional<Trace> Follower::followWrapper(const std::string& name) {
    const Node& statement = *m_code.statementsFor(name).back();
    const Node& place = python::undecorated(statement)["name"] ? python::undecorated(statement)["name"] : statement;
    m_trace.wrapper = name;
    m_trace.site = {place.span.begin, {name}};
    try {
        const Value wrapper = lookUp(name);
        if (!mayBe(wrapper, Kind::Function) && !mayBe(wrapper, Kind::Partial))
            return std::nullopt;
        Value kept = call(wrapper, {.fromCaller = true}, place);
        append(kept, m_handedOn);
        for (const Atom& tensor : tensorsIn(kept))
            m_allocations.erase(tensor.name);
    } catch (const OutOfWork& stop) {
        m_trace.steps.push_back({.kind = Step::Kind::Unfollowed, .site = stop.site});
        m_trace.complete = false;
        return std::move(m_trace);
    }
    m_trace.returns = m_paths.alive();
    for (const std::size_t index : m_paths.blamed())
        m_trace.skips.push_back(m_returns[index]);
    for (const auto& [identity, site] : m_allocations) {
        if (m_trace.returns)
            m_trace.workspaces.push_back(site);
    }
    return std::move(m_trace);
}

std::vector<Launch> Follower::launchesIn(const Node& statement) {
    try {
        if (statement.kind.ends_with("_definition"))
            enterEverything(define(statement), statement);
        else
            run(statement);
    } catch (const OutOfWork&) {
        m_trace.complete = false; // the launches up to here are still worth judging
    }
    return std::move(m_trace.launches);
}

void Follower::enterEverything(const Value& value, const Node& at) {
    for (const Atom& atom : value) {
        m_paths = Paths::start();
        if (atom.is(Kind::Function))
            callFunction(atom, {.fromCaller = true}, at);
        if (!atom.is(Kind::Class))
            continue;
        for (const auto& [name, member] : Fields(atom.object->fields)) {
            if (!mayBe(member, Kind::Class))
                enterEverything(member, at);
        }
    }
}

Value Follower::sequenceOf(const Value& elements) {
    Object* object = newObject();
    merge(object->elements, elements);
    return {{.kind = Kind::Sequence, .object = object}};
}

Value Follower::tupleOf(std::vector<Value> items) {
    Value tuple = sequenceOf({});
    Object& object = *tuple.front().object;
    for (const Value& item : items)
        merge(object.elements, item);
    object.items = std::move(items);
    object.exact = true;
    return tuple;
}

void Follower::spend(std::size_t work, const Node& at) {
    m_work += work;
    if (!m_code.spend(work) || m_work > workForWalk || m_nesting > deepestNesting)
        throw OutOfWork{siteOf(at)};
}

void Follower::nest(const Node& at, const Action& action) {
    ++m_nesting;
    spend(1, at);
    action();
    --m_nesting;
}

Value Follower::lookUp(std::string_view name) {
    for (const Object* scope = frame().scope; scope != nullptr; scope = scope->parent) {
        if (scope == m_globals)
            loadGlobal(name);
        if (const auto found = scope->fields.find(name); found != scope->fields.end())
            return found->second;
    }
    const bool fromStar = m_code.hasTorchStar() && !python::isBuiltin(name);
    return valueOf(Kind::External, (fromStar ? "torch." : "") + std::string(name));
}

/// Top-level code is followed only as far as the wrapper depends on it.
void Follower::loadGlobal(std::string_view name) {
    for (const Node* statement : m_code.statementsFor(name)) {
        if (!m_loaded.insert(statement).second)
            continue;
        const std::size_t steps = m_trace.steps.size();
        const auto allocations = m_allocations;
        const Paths paths = std::exchange(m_paths, Paths::start());
        m_frames.push_back({.name = std::string(name), .scope = m_globals, .calledAt = statement->span.begin});
        run(*statement);
        m_frames.pop_back();
        m_paths = paths;
        // How a constant was worked out on import is no concern, unless it hands the wrapper a tensor.
        const auto value = m_globals->fields.find(name);
        if (python::undecorated(*statement).is("function_definition") ||
            (value != m_globals->fields.end() && !tensorsIn(value->second).empty()))
            continue;
        for (; m_trace.steps.size() > steps; m_trace.steps.pop_back())
            m_recorded.erase({m_trace.steps.back().site.offset, m_trace.steps.back().shown});
        m_allocations = allocations;
    }
}

void Follower::bind(std::string_view name, const Value& value) {
    m_paths.forget(name);
    Object* scope = frame().scope;
    const bool outer = contains(frame().outerNames, name);
    if (outer) {
        lookUp(name);
        while (scope->parent != nullptr && !scope->fields.contains(name))
            scope = scope->parent;
    }
    Value& variable = scope->fields[std::string(name)];
    // Only a function's own variables are kept apart by branch.
    if (outer || (scope == m_globals && frame().branches > 0))
        merge(variable, value);
    else
        variable = value;
}

Follower::State Follower::save(const Node& at) {
    if (frame().scope == m_globals)
        return {m_paths, {}};
    spend(frame().scope->fields.size() / 4, at);
    return {m_paths, frame().scope->fields};
}

void Follower::restore(const State& state) {
    m_paths = state.paths;
    if (frame().scope != m_globals)
        frame().scope->fields = state.variables;
}

void Follower::join(State& into, const State& other) {
    if (into.paths.alive() != other.paths.alive()) {
        if (other.paths.alive())
            into = other;
        return;
    }
    into.paths.add(other.paths);
    for (const auto& [name, value] : other.variables)
        merge(into.variables[name], value);
}

Site Follower::siteOf(const Node& node) const {
    Site site{node.span.begin, {m_trace.wrapper}};
    for (const Frame& each : m_frames) {
        if (!each.name.empty() && each.name != m_trace.wrapper && each.name != site.chain.back())
            site.chain.push_back(each.name);
    }
    return site;
}

void Follower::record(Step step, const Node& at) {
    if (!m_recorded.emplace(at.span.begin, step.shown).second)
        return;
    step.site = siteOf(at);
    m_trace.steps.push_back(std::move(step));
}

void Follower::recordUse(Step::Kind kind, const Node& at, std::string_view shown) {
    record({.kind = kind, .shown = shorten(squeeze(shown.substr(0, 400)), 50), .onTensor = true}, at);
}

void Follower::learnTensor(const Value& value) {
    for (const Atom& atom : value) {
        if (atom.is(Kind::Unknown) && !atom.name.empty())
            m_tensors.insert(atom.name);
    }
}

Value Follower::withEvidence(Value value) const {
    for (Atom& atom : value) {
        if (atom.is(Kind::Unknown) && m_tensors.contains(atom.name) && tensorsIn({atom}).empty())
            atom = {.kind = Kind::Tensor};
    }
    return value;
}

} // namespace kshelf::audit
