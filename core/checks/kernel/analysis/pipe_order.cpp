#include "core/checks/kernel/analysis/pipe_order.h"

#include "core/checks/kernel/analysis/operands.h"

namespace kshelf::checks {

using ir::Pipe;

void PipeOrder::Releases::release(Id id, const Clock& clock) {
    (id ? byId[*id] : ofUnknownId).join(clock);
}

void PipeOrder::Releases::acquire(Id id, Clock& clock) const {
    clock.join(ofUnknownId);
    if (!id) {
        for (const auto& [each, released] : byId)
            clock.join(released);
    } else if (const auto found = byId.find(*id); found != byId.end()) {
        clock.join(found->second);
    }
}

void PipeOrder::Releases::join(const Releases& other) {
    ofUnknownId.join(other.ofUnknownId);
    for (const auto& [id, clock] : other.byId)
        byId[id].join(clock);
}

// The scalar pipe issues the work of all the others, so nothing starts before what it has waited for.
// Its own reads and writes may still be under way.
Clock& PipeOrder::clockOf(Pipe pipe) {
    Clock& clock = m_pipes.at(static_cast<std::size_t>(pipe));
    Clock waitedFor = m_pipes.at(static_cast<std::size_t>(Pipe::Scalar));
    waitedFor.steps.at(static_cast<std::size_t>(Pipe::Scalar)) = 0;
    clock.join(waitedFor);
    return clock;
}

void PipeOrder::lock(Pipe pipe, Id mutex) {
    m_mutexes.acquire(mutex, clockOf(pipe));
}

void PipeOrder::unlock(Pipe pipe, Id mutex) {
    m_mutexes.release(mutex, clockOf(pipe));
}

Clock PipeOrder::issue(Pipe pipe, std::size_t index) {
    Clock& clock = clockOf(pipe);
    clock.steps.at(static_cast<std::size_t>(pipe)) = static_cast<std::uint32_t>(index + 1);
    return clock;
}

void PipeOrder::barrier() {
    Clock all;
    for (const Clock& clock : m_pipes)
        all.join(clock);
    m_pipes.fill(all);
}

void PipeOrder::join(const PipeOrder& other) {
    for (std::size_t pipe = 0; pipe < pipeCount; ++pipe)
        m_pipes[pipe].join(other.m_pipes[pipe]);
    m_mutexes.join(other.m_mutexes);
    for (const auto& [pipes, releases] : other.m_flags)
        m_flags[pipes].join(releases);
    m_signalled.join(other.m_signalled);
}

void PipeOrder::synchronise(Step& step) {
    const ir::Operation& operation = *step.operation;
    const std::string_view name = operation.name.substr(operation.name.find('.') + 1);
    if (operation.pipe) // A barrier within one pipe, whose steps count as ordered anyway.
        return;
    const bool isFlag = name == "sync_src" || name == "sync_dst";
    const auto from = ir::pipeCalled(optionOf(operation, isFlag ? "set_pipe" : "pipe"));
    const auto to = isFlag ? ir::pipeCalled(optionOf(operation, "wait_pipe")) : from;
    if (!from || !to) // `bar_all`, `sync_all`, `PipeType.ALL`, or a pipe that does not fold.
        barrier();
    step.pipe = (name == "sync_dst" ? to : from).value_or(Pipe::Scalar);
    const std::pair flag(from.value_or(Pipe::Scalar), to.value_or(Pipe::Scalar));
    Clock& clock = clockOf(*step.pipe);

    if (name == "sync_src") {
        m_flags[flag].release(step.id, clock);
    } else if (name == "sync_dst") {
        m_flags[flag].acquire(step.id, clock);
    } else if (name == "mutex_lock") {
        m_mutexes.acquire(step.id, clock);
    } else if (name == "mutex_unlock") {
        m_mutexes.release(step.id, clock);
    } else if (name == "set_cross_core") {
        m_signalled.join(clock);
    } else if (name == "wait_cross_core") {
        clock.join(m_signalled);
        clock.events |= eventBits(step.id);
    } else if (name == "sync_all") {
        clock.events |= barrierEvent;
    }
    step.clock = clock;
}

} // namespace kshelf::checks
