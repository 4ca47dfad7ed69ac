// What a core that is stuck waits for.
#include "core/base/phrase.h"
#include "core/run/engine/core.h"
#include "core/run/engine/device.h"

namespace kshelf::run {

std::string_view Core::nameOf(const Task& task) const {
    const Instruction& instruction = m_program[task.at];
    const ir::Function& function = m_device.function();
    return instruction.statement->kind == ir::Statement::Kind::Call
               ? function.calls[instruction.statement->index].name
               : function.operations[instruction.statement->index].name;
}

/// Empty if it only waits for other tasks of its core, whose own waits say more.
std::string Core::describeWait(const Task& task) const {
    const char* const pipe = ir::pipeName(task.pipe);
    if (!task.waits.empty() && task.crossesCores)
        return phrase("Pipe {} waits in `{}` for a signal that other cores never send.", pipe, nameOf(task));
    if (!task.waits.empty())
        return phrase("Pipe {} waits in `{}` for a flag that is never set.", pipe, nameOf(task));
    for (const Ticket& ticket : task.locks) {
        if (m_mutexes.at(ticket.mutex).released < ticket.number)
            return phrase("Pipe {} waits in `{}` for mutex {}, which is never let go.", pipe, nameOf(task),
                          ticket.mutex);
    }
    if (task.phase == Task::Phase::None || m_phaseFlags.at(task.accumulator).served != task.phaseTurn)
        return {};
    return task.pipe == ir::Pipe::Matrix
               ? phrase("`{}` waits for its accumulator to be drained, and no `Final` store does that.", nameOf(task))
               : phrase("`{}` waits for its accumulator to be finished, and no `Final` matmul does that.",
                        nameOf(task));
}

void Core::reportWaits() {
    for (std::size_t lane = 0; lane < pipeCount; ++lane) {
        m_task = !m_queues[lane].empty()                  ? &m_queues[lane].front()
                 : m_next && laneOf(m_next->pipe) == lane ? &*m_next
                                                          : nullptr;
        if (m_task == nullptr)
            continue;
        m_current = m_task->at;
        m_activeFrame = m_task->frame != nullptr ? m_task->frame.get() : &m_frame;
        if (std::string wait = describeWait(*m_task); !wait.empty())
            m_device.log().waiting(span(), place(), std::move(wait),
                                   !m_task->locks.empty() && m_task->phase == Task::Phase::None);
    }
}

} // namespace kshelf::run
