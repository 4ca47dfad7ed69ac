// Walks a kernel's IR to make its traces.
#include "core/checks/kernel/analysis/operands.h"
#include "core/checks/kernel/analysis/pipe_order.h"
#include "core/checks/kernel/analysis/valuation.h"
#include "core/ir/arithmetic.h"

#include <algorithm>
#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;
using Family = OperationInfo::Family;
using Mutexes = std::vector<PipeOrder::Id>;

constexpr std::size_t mostStatements = 200'000;
constexpr std::size_t mostAccesses = 200'000;
/// A loop that holds others costs the product of their rounds.
constexpr long long outerRounds = 2;
constexpr long long mostExactOuterRounds = 4;
constexpr long long mostInnerRounds = 9;
/// Ids that the compiler picks are told apart from those that the source gives.
constexpr long long firstPickedMutex = 1LL << 62;

/// How a block ends, from the shortest jump to the longest.
enum class Flow { Next, Continue, Break, Return, Stop };

bool isVectorCall(const Call& call) {
    return call.kind == Call::Kind::VectorFunction || call.kind == Call::Kind::SimtFunction;
}

bool touchesWholeWindow(const Operation& operation, const Argument& argument) {
    if (operation.info == nullptr || operation.info->family == Family::Element || operation.name.starts_with("vf."))
        return false;
    if (operation.name == "insert")
        return argument.role != Role::Write;
    if (operation.name == "scatter" || operation.name.starts_with("gather"))
        return argument.parameter != (operation.name == "scatter" ? "out" : "src");
    return operation.name != "move" || operation.find("offset") == nullptr;
}

class Tracer final {
public:
    Tracer(const Function& function, const Layout& layout, Section core)
        : m_function(function), m_layout(layout), m_values(function, layout, core),
          m_autoMutex(function.autoMutex().value_or(true)), m_trace{.core = core, .scopes = {Scope()}} {
        for (const Tile& tile : function.tiles)
            m_innerRounds = std::clamp<long long>(std::ssize(tile.slotList) + 1, m_innerRounds, mostInnerRounds);
        for (const SlotPlace& place : layout.places) {
            if (place.sharers.size() > 1)
                m_outermostRounds =
                    std::clamp(static_cast<long long>(place.slot) + 1, m_outermostRounds, mostExactOuterRounds);
        }
    }

    Trace trace() && {
        run(m_function.body);
        return std::move(m_trace);
    }

private:
    Flow run(const Block& block) {
        for (const Statement& statement : block) {
            m_trace.isCutShort = ++m_statements > mostStatements || m_accesses > mostAccesses;
            if (const Flow flow = m_trace.isCutShort ? Flow::Stop : run(statement); flow != Flow::Next)
                return flow;
        }
        return Flow::Next;
    }

    Flow run(const Statement& statement) {
        switch (statement.kind) {
        case Statement::Kind::Operation:
            m_isTraced[statement.index] = true;
            perform(m_function.operations[statement.index]);
            return Flow::Next;
        case Statement::Kind::Assign:
            m_values.assign(statement.assignments);
            return Flow::Next;
        case Statement::Kind::If:
            return branch(statement);
        case Statement::Kind::For:
        case Statement::Kind::While:
            return loop(statement);
        case Statement::Kind::Section:
            return statement.section == m_trace.core ? run(statement.body) : Flow::Next;
        case Statement::Kind::Call:
            return call(statement);
        case Statement::Kind::Break:
            return Flow::Break;
        case Statement::Kind::Continue:
            return Flow::Continue;
        case Statement::Kind::Return:
            return Flow::Return;
        case Statement::Kind::Raise:
            break;
        }
        return Flow::Stop;
    }

    std::size_t enter(Scope::Kind kind, bool isTentative = false) {
        const Scope outer = m_trace.scopes[m_scope];
        m_trace.scopes.push_back({.kind = kind,
                                  .parent = m_scope,
                                  .isTentative = isTentative || outer.isTentative,
                                  .isConditional = kind == Scope::Kind::Branch || outer.isConditional});
        return m_scope = m_trace.scopes.size() - 1;
    }

    void leave() {
        m_trace.scopes[m_scope].end = m_trace.steps.size();
        m_scope = m_trace.scopes[m_scope].parent;
    }

    Flow runIn(Scope::Kind kind, const Block& block, bool isTentative = false) {
        const std::size_t scope = enter(kind, isTentative);
        const Flow flow = run(block);
        m_trace.scopes[scope].isDeadEnd = kind == Scope::Kind::Branch && flow != Flow::Next;
        leave();
        return flow;
    }

    Flow branch(const Statement& statement) {
        if (const auto condition = m_values.integerOf(statement.condition))
            return run(*condition != 0 ? statement.body : statement.orElse);
        Valuation other = m_values;
        PipeOrder otherOrder = statement.orElse.empty() ? PipeOrder() : m_order;
        const Flow first = runIn(Scope::Kind::Branch, statement.body);
        std::swap(other, m_values);
        if (!statement.orElse.empty())
            std::swap(otherOrder, m_order);
        const Flow second = runIn(Scope::Kind::Branch, statement.orElse);
        m_order.join(otherOrder);
        // The trace goes on with the branch that jumps least.
        if (first == second)
            m_values.merge(other);
        else if (first < second)
            m_values = std::move(other);
        return std::min(first, second);
    }

    bool holdsLoop(const Block& block) const {
        return std::ranges::any_of(block, [&](const Statement& statement) {
            if (statement.kind == Statement::Kind::Call && isVectorCall(m_function.calls[statement.index]))
                return false;
            return statement.kind == Statement::Kind::For || statement.kind == Statement::Kind::While ||
                   holdsLoop(statement.body) || holdsLoop(statement.orElse);
        });
    }

    struct Rounds {
        long long count = 0;              ///< How many to trace.
        long long most = mostInnerRounds; ///< How many may be traced to reach code that those do not.
        bool isExact = false;
        bool leavesSomeOut = false; ///< It is certain, or for a `while` possible, that more must follow.
        std::optional<long long> start;
        std::optional<long long> step;
    };

    Rounds roundsOf(const Statement& loop) const {
        const bool isOuter = holdsLoop(loop.body);
        const long long outer = m_scope == 0 ? m_outermostRounds : outerRounds;
        // All of a vector function is on one pipe, so its rounds show nothing new.
        const long long sample = m_isInVectorCall ? 1 : isOuter ? outer : m_innerRounds;
        if (loop.kind == Statement::Kind::While)
            return {.count = sample, .leavesSomeOut = true};
        const Values& range = m_function.variables[loop.index].sources;
        Rounds rounds{.count = sample, .start = m_values.integerOf(range[0]), .step = m_values.integerOf(range[2])};
        const auto stop = m_values.integerOf(range[1]);
        if (rounds.start && stop && rounds.step.value_or(0) != 0) {
            const long long step = rounds.step.value_or(1);
            const long long distance = step > 0 ? *stop - *rounds.start : *rounds.start - *stop;
            const long long all = distance <= 0 ? 0 : (distance - 1) / std::abs(step) + 1;
            rounds.isExact = all <= (m_isInVectorCall ? 1 : isOuter ? mostExactOuterRounds : mostInnerRounds);
            rounds.leavesSomeOut = !rounds.isExact;
            rounds.count = rounds.isExact ? all : sample;
            rounds.most = std::min(all, rounds.most);
        } else if (const auto most = m_values.upperBoundOf(range[1]); most && rounds.step.value_or(1) > 0) {
            const long long distance = std::max(*most - rounds.start.value_or(0), 1LL);
            rounds.most = std::min((distance - 1) / rounds.step.value_or(1) + 1, rounds.most);
            rounds.count = std::min(sample, rounds.most);
        }
        rounds.leavesSomeOut = rounds.leavesSomeOut || (m_isInVectorCall && !rounds.isExact);
        return rounds;
    }

    bool holdsUntraced(const Block& block) const {
        return std::ranges::any_of(block, [&](const Statement& statement) {
            if (statement.kind == Statement::Kind::Operation)
                return !m_isTraced[statement.index];
            return (statement.kind != Statement::Kind::Section || statement.section == m_trace.core) &&
                   (holdsUntraced(statement.body) || holdsUntraced(statement.orElse));
        });
    }

    /// Leaves a `while` by its own test, if only a run decides that.
    bool leaveByTest(const Block& body) {
        if (body.empty() || body.front().kind != Statement::Kind::If || m_values.integerOf(body.front().condition))
            return false;
        for (const Block* exit : {&body.front().body, &body.front().orElse}) {
            if (!exit->empty() && exit->back().kind == Statement::Kind::Break)
                return run(*exit) == Flow::Break;
        }
        return false;
    }

    Flow loop(const Statement& statement) {
        const Rounds rounds = roundsOf(statement);
        const bool counts = statement.kind == Statement::Kind::For;
        const std::size_t scope = enter(Scope::Kind::Loop);
        auto counter = rounds.start;
        Flow flow = Flow::Next;
        const bool maySearch = !m_isInVectorCall && m_searchedLoops.insert(&statement).second;
        for (long long round = 0; flow < Flow::Break; ++round) {
            if (round >= rounds.count && (round >= rounds.most || !maySearch || !holdsUntraced(statement.body)))
                break;
            if (counts)
                m_values.setCounter(statement.index, counter);
            flow = runIn(Scope::Kind::Round, statement.body);
            counter = counter && rounds.step ? foldIntegers(Operator::Add, *counter, *rounds.step) : std::nullopt;
        }
        m_trace.scopes[scope].isSampled = !rounds.isExact;
        if (rounds.leavesSomeOut && flow < Flow::Break &&
            (counts || m_isInVectorCall || !leaveByTest(statement.body))) {
            if (counts)
                m_values.setCounter(statement.index, std::nullopt);
            m_values.forget(statement.body);
            runIn(Scope::Kind::Round, statement.body, true);
            m_values.forget(statement.body);
        }
        leave();
        return flow > Flow::Break ? flow : Flow::Next;
    }

    Flow call(const Statement& statement) {
        const Call& called = m_function.calls[statement.index];
        const bool entersVectorCall = isVectorCall(called) && !m_isInVectorCall;
        Mutexes mutexes;
        if (entersVectorCall) {
            std::vector<Access> accesses;
            for (const Argument& argument : called.arguments) {
                if (!m_values.addAccesses(argument.value, {}, accesses))
                    mutexes.emplace_back();
            }
            for (const Access& access : accesses)
                addMutexes(access, mutexes);
            m_isInVectorCall = true;
        }
        for (const auto mutex : mutexes)
            m_order.lock(Pipe::Vector, mutex);
        const Flow flow = run(statement.body);
        for (const auto mutex : mutexes)
            m_order.unlock(Pipe::Vector, mutex);
        m_isInVectorCall = m_isInVectorCall && !entersVectorCall;
        return flow == Flow::Stop ? flow : Flow::Next;
    }

    const Tile& tileOf(const Access& access) const { return m_function.tiles[m_layout.places[access.place].tile]; }

    void addMutexes(const Access& access, Mutexes& mutexes) const {
        const Tile& tile = tileOf(access);
        const std::size_t slot = m_layout.places[access.place].slot;
        if (!m_autoMutex || !tile.hasMutex)
            return;
        if (tile.picksMutexIds)
            mutexes.emplace_back(firstPickedMutex + static_cast<long long>(access.place));
        else if (tile.slotList.empty() || tile.slotList[slot].mutexIds.empty())
            mutexes.emplace_back();
        else
            std::ranges::copy(tile.slotList[slot].mutexIds, std::back_inserter(mutexes));
    }

    /// The compiler locks positional group tiles; but nothing for a `move` with a bare tile, and no phased accumulator.
    Mutexes mutexesOf(const Step& step) const {
        const bool hasPhase = isPhased(*step.operation);
        Mutexes mutexes;
        if (step.operation->name == "move" && std::ranges::any_of(step.accesses, [&](const Access& access) {
                return access.isCertain && access.argument->keyword.empty() && !tileOf(access).hasMutex;
            }))
            return hasPhase ? Mutexes{PipeOrder::phaseMutex} : mutexes;
        for (const Access& access : step.accesses) {
            if (hasPhase && tileOf(access).space == Space::L0C)
                mutexes.emplace_back(PipeOrder::phaseMutex);
            else if (access.argument->keyword.empty())
                addMutexes(access, mutexes);
        }
        return mutexes;
    }

    void addAccesses(Step& step) {
        for (const Argument& argument : step.operation->arguments) {
            if (argument.role == Role::Option || argument.role == Role::Described || argument.role == Role::Viewed)
                continue;
            const Access like{.argument = &argument,
                              .isCertain = reads(argument.role) || writes(argument.role),
                              .isWhole = touchesWholeWindow(*step.operation, argument)};
            // Whatever is read by keyword, it is neither written nor locked.
            if (!m_values.addAccesses(argument.value, like, step.accesses) &&
                (argument.keyword.empty() || argument.role != Role::Read))
                step.isOpaque = true;
        }
        step.isOpaque = step.isOpaque || !step.operation->hasAllArguments;
        m_accesses += step.accesses.size();
    }

    void perform(const Operation& operation) {
        Step step{.operation = &operation, .scope = m_scope, .pipe = m_isInVectorCall ? Pipe::Vector : operation.pipe};
        addAccesses(step);
        if (operation.info != nullptr && operation.info->family == Family::Sync && !m_isInVectorCall) {
            const Argument* event = operation.find("event_id");
            if (const Argument* id = event != nullptr ? event : operation.find("mutex_id"))
                step.id = m_values.integerOf(id->value);
            m_order.synchronise(step);
        } else if (step.accesses.empty() && !step.isOpaque && operation.info != nullptr) {
            return;
        } else if (!step.pipe || step.isOpaque || operation.info == nullptr) {
            // What it does to the order is not known.
            m_order.barrier();
            step.pipe.reset();
            step.clock = m_order.issue(Pipe::Scalar, m_trace.steps.size());
        } else {
            const Mutexes mutexes = m_isInVectorCall ? Mutexes() : mutexesOf(step);
            for (const auto mutex : mutexes)
                m_order.lock(*step.pipe, mutex);
            step.clock = m_order.issue(*step.pipe, m_trace.steps.size());
            for (const auto mutex : mutexes)
                m_order.unlock(*step.pipe, mutex);
        }
        m_trace.steps.push_back(std::move(step));
    }

    const Function& m_function;
    const Layout& m_layout;
    Valuation m_values;
    bool m_autoMutex;
    Trace m_trace;
    PipeOrder m_order;
    std::vector<bool> m_isTraced = std::vector<bool>(m_function.operations.size());
    std::set<const Statement*> m_searchedLoops; ///< Extra rounds are spent once on each.
    long long m_innerRounds = 3;                ///< Enough for every group to come back to its first slot.
    long long m_outermostRounds = outerRounds;  ///< Enough to reach the slots that share bytes with others.
    std::size_t m_scope = 0;
    std::size_t m_statements = 0;
    std::size_t m_accesses = 0;
    bool m_isInVectorCall = false;
};

} // namespace

std::vector<Trace> tracesOf(const Function& function, const Layout& layout) {
    std::vector<Trace> traces;
    for (const Section core : {Section::Cube, Section::Vector}) {
        if (hasSection(function, core))
            traces.push_back(Tracer(function, layout, core).trace());
    }
    if (traces.empty())
        traces.push_back(Tracer(function, layout, Section::None).trace());
    return traces;
}

} // namespace kshelf::checks
