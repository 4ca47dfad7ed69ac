#include "core/run/engine/core.h"

#include "core/base/phrase.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>
#include <utility>

namespace kshelf::run {
namespace {

constexpr std::size_t scalarLane = laneOf(ir::Pipe::Scalar);
/// Deeper than the device's queues, so a kernel that hangs here hangs there.
constexpr std::size_t deepestQueue = 128;

} // namespace

Core::Core(Device& device, const Program& program, CoreId id)
    : m_device(device), m_program(program), m_id(id),
      m_frame(device.bindings(), id.isCube, id.subblock, [this](Origin origin) { requireDefined(origin); }) {}

bool Core::advance(bool mayRunAhead) {
    for (bool hasMoved = false;; hasMoved = true) {
        if (m_queued != 0 && drainQueues())
            continue;
        if (!m_next && m_at == m_program.size())
            return hasMoved;
        if (!m_next) {
            issue();
            continue;
        }
        const auto& queue = m_queues[laneOf(m_next->pipe)];
        if (queue.empty() && isReady(*m_next))
            execute(*m_next);
        else if (m_next->pipe != ir::Pipe::Scalar && queue.size() < deepestQueue && std::exchange(mayRunAhead, false))
            defer();
        else
            return hasMoved;
        m_next.reset();
    }
}

bool Core::drainQueues() {
    const std::size_t before = m_queued;
    for (std::deque<Task>& queue : m_queues) {
        for (; !queue.empty() && isReady(queue.front()); queue.pop_front(), --m_queued)
            execute(queue.front());
    }
    return m_queued != before;
}

void Core::defer() {
    const Instruction& instruction = m_program[m_next->at];
    if (instruction.kind == Instruction::Kind::VectorCall)
        m_next->frame = std::make_unique<Frame>(m_frame);
    else
        m_next->counters = m_frame.describeCounters(instruction);
    m_queues[laneOf(m_next->pipe)].push_back(std::move(*m_next));
    ++m_queued;
}

bool Core::isReady(const Task& task) const {
    if (task.isBarrier && task.pipe == ir::Pipe::Scalar && m_queued != 0)
        return false;
    if (task.phase != Task::Phase::None) {
        const PhaseFlag& flag = m_phaseFlags.at(task.accumulator);
        if (flag.served != task.phaseTurn || flag.isSet == (task.pipe == ir::Pipe::Matrix))
            return false;
    }
    const auto isServed = [&](const Ticket& ticket) { return m_mutexes.at(ticket.mutex).released >= ticket.number; };
    return std::ranges::all_of(task.locks, isServed) &&
           std::ranges::all_of(task.waits, [&](const Channel* channel) { return channel->isOpenTo(m_id.index); });
}

void Core::acquire(const Task& task) {
    const std::size_t lane = laneOf(task.pipe);
    Clock& clock = m_clocks[lane];
    clock.join(task.issued);
    for (const Ticket& ticket : task.locks) {
        // A mutex does not order two tasks of one pipe.
        if (const Mutex& mutex = m_mutexes[ticket.mutex]; mutex.holder != task.pipe)
            clock.join(mutex.clock);
    }
    for (Channel* channel : task.waits) {
        if (task.crossesCores)
            clock.receive(channel->pass(m_id.index), m_id.index);
        else
            clock.join(channel->pass(m_id.index));
    }
    if (task.phase != Task::Phase::None)
        clock.join(m_phaseFlags[task.accumulator].clock);
    if (task.isBarrier)
        clock.own[lane] = m_ticks[lane];
    if (task.isBarrier && lane == scalarLane) {
        for (const Clock& other : m_clocks)
            clock.join(other);
        clock.own = m_ticks;
    }
}

void Core::release(const Task& task) {
    const std::size_t lane = laneOf(task.pipe);
    Clock finished = m_clocks[lane];
    finished.own[lane] = m_ticks[lane];
    for (const long long id : task.unlocks) {
        Mutex& mutex = m_mutexes[id];
        ++mutex.released;
        mutex.holder = task.pipe;
        mutex.clock = finished;
    }
    if (task.phase != Task::Phase::None) {
        PhaseFlag& flag = m_phaseFlags[task.accumulator];
        ++flag.served;
        if (task.phase == Task::Phase::Final)
            flag = {flag.issued, flag.served, task.pipe == ir::Pipe::Matrix, finished};
    }
    if (task.crossesCores && !task.sets.empty())
        finished = finished.sentFrom(m_id.index, m_device.coreCount());
    for (Channel* channel : task.sets)
        channel->signal(m_id.index, finished);
}

void Core::execute(Task& task) {
    const Instruction& instruction = m_program[task.at];
    const std::size_t lane = laneOf(task.pipe);
    m_current = task.at;
    m_pipe = task.pipe;
    m_task = &task;
    m_activeFrame = task.frame != nullptr ? task.frame.get() : &m_frame;

    Clock& clock = m_clocks[lane];
    const long long idleFrom = std::max(clock.step, task.issued.step);
    acquire(task);
    const long long begin = clock.step;
    if (instruction.kind == Instruction::Kind::Operation || instruction.kind == Instruction::Kind::VectorCall) {
        ++m_ticks[lane];
        ++clock.step;
        if (lane == scalarLane)
            clock.own[scalarReadLane] = m_ticks[scalarReadLane] = m_ticks[lane];
        const auto work = [&] {
            if (instruction.kind == Instruction::Kind::Operation)
                perform(task.at, task.operands);
            else
                runVectorCall(task);
        };
        if (task.pipe == ir::Pipe::Vector && m_device.replays() != nullptr)
            m_device.replays()->run(*this, m_program, task, work);
        else
            work();
    }
    release(task);
    if (m_device.launch().keepsTrace) {
        m_device.trace({m_id.index, task.pipe, nameOf(task), instruction.statement->span, idleFrom, begin, true});
        m_device.trace({m_id.index, task.pipe, nameOf(task), instruction.statement->span, begin, clock.step, false});
    }
    m_pipe = ir::Pipe::Scalar;
    m_task = nullptr;
    m_activeFrame = &m_frame;
}

void Core::perform(std::size_t at, std::span<const Operand> operands) {
    const Instruction& instruction = m_program[at];
    const std::size_t number = instruction.statement->index;
    const ir::Operation& operation = m_device.function().operations[number];
    if (instruction.perform == nullptr)
        throw Halt{Fault::NotModelled, phrase("The model lacks `{}`.", operation.name)};
    Step step(*this, number, operands.first(operation.arguments.size()), operands.subspan(operation.arguments.size()));
    (*instruction.perform)(step);
    m_activeFrame->setResult(number, step.finish());
    if (operation.pipe)
        m_device.countOperation(m_pipe);
}

Mark Core::markOf(std::size_t operation, Access kind) const {
    const std::size_t lane = m_pipe == ir::Pipe::Scalar && kind == Access::Read ? scalarReadLane : laneOf(m_pipe);
    return {.tick = m_ticks[lane],
            .operation = static_cast<std::uint32_t>(operation),
            .core = static_cast<std::uint16_t>(m_id.index),
            .lane = static_cast<std::uint8_t>(lane),
            .isAtomic = kind == Access::Atomic};
}

void Core::requireDefined(Origin origin) {
    if (origin != 0)
        m_device.log().undefinedControl(span(), place(), origin);
}

std::string Core::place() const {
    std::string counters = m_task != nullptr && m_task->counters
                               ? *m_task->counters
                               : m_activeFrame->describeCounters(m_program[m_current]);
    return m_device.nameOfCore(m_id.index) + (counters.empty() ? "" : ", ") + counters;
}

} // namespace kshelf::run
