// The scalar unit: it follows the program, and works out what each task must wait for.
#include "core/base/phrase.h"
#include "core/ir/operation_table.h"
#include "core/ir/queries.h"
#include "core/run/engine/core.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"
#include "core/run/engine/sync.h"

#include <algorithm>

namespace kshelf::run {
namespace {

/// Past the 32 that a kernel may name.
constexpr long long firstPickedMutex = 32;

} // namespace

void Core::issue() {
    const Instruction& instruction = m_program[m_at];
    m_current = m_at;
    m_device.spend(1);
    if (instruction.kind > Instruction::Kind::VectorCall) {
        m_at = m_frame.follow(instruction, m_at);
        return;
    }
    Task& task = m_next.emplace();
    task.at = m_at++;
    task.issued = m_clocks[laneOf(ir::Pipe::Scalar)];
    if (instruction.kind == Instruction::Kind::VectorCall) {
        const ir::Call& call = m_device.function().calls[instruction.statement->index];
        task.pipe = ir::Pipe::Vector;
        for (const std::size_t argument : instruction.lockedTiles)
            lock(task, m_frame.evaluate(call.arguments[argument].value));
        m_at = instruction.target;
        return;
    }
    if (instruction.handover)
        return planHandover(*this, *instruction.handover, m_rounds[task.at]++, task);
    evaluateArguments(m_device.function().operations[instruction.statement->index], task.operands);
    if (instruction.kind == Instruction::Kind::Operation)
        planOperation(task);
    else
        planSync(task);
}

void Core::evaluateArguments(const ir::Operation& operation, std::vector<Operand>& operands) const {
    operands.clear();
    operands.reserve(operation.arguments.size() + operation.targets.size());
    for (const ir::Argument& argument : operation.arguments) {
        // A struct that is about to be filled may hold anything.
        const bool isFilled = operation.name == "ssbuf_load" && argument.parameter == "struct_var";
        operands.push_back(isFilled ? Operand() : m_activeFrame->evaluate(argument.value));
    }
    for (const ir::Value target : operation.targets)
        operands.push_back(target->is(ir::Kind::Unknown) ? Operand() : m_activeFrame->evaluate(target));
}

void Core::planOperation(Task& task) {
    const Instruction& instruction = m_program[task.at];
    const ir::Operation& operation = m_device.function().operations[instruction.statement->index];
    if (operation.info != nullptr && !operation.info->routes.empty() && !operation.pipe)
        throw Halt{Fault::NotModelled, phrase("No pipe does a `{}` between these memories.", operation.name)};
    // The dump waits for every pipe.
    task.isBarrier = operation.name == "dump_data";
    task.pipe = task.isBarrier ? ir::Pipe::Scalar : operation.pipe.value_or(ir::Pipe::Scalar);
    for (const std::size_t argument : instruction.lockedTiles)
        lock(task, task.operands[argument]);
    if (operation.name == "reshape") {
        Step step(*this, instruction.statement->index, task.operands, {});
        reshapeTile(step);
    }
    if (!ir::isPhased(operation))
        return;
    for (std::size_t index = 0; index < operation.arguments.size(); ++index) {
        const Operand& operand = task.operands[index];
        if (const auto* tile = std::get_if<TileView>(&operand); tile != nullptr && tile->space == ir::Space::L0C)
            task.accumulator = tile->address;
        if (const auto* word = std::get_if<Word>(&operand); word && operation.arguments[index].parameter == "phase")
            task.phase = word->text.ends_with(".Final")     ? Task::Phase::Final
                         : word->text.ends_with(".Partial") ? Task::Phase::Partial
                                                            : Task::Phase::None;
    }
    if (task.phase != Task::Phase::None)
        task.phaseTurn = m_phaseFlags[task.accumulator].issued++;
}

void Core::planSync(Task& task) {
    const Instruction& instruction = m_program[task.at];
    Step step(*this, instruction.statement->index, task.operands, {});
    const std::string_view name = step.operation().name;
    if (name.ends_with("mutex_lock") || name.ends_with("mutex_unlock")) {
        task.pipe = pipeOf(step, "pipe");
        const long long mutex = step.integer("mutex_id");
        if (mutex < 0 || mutex >= firstPickedMutex || step.integer("mode", 0) != 0)
            step.lacks(fmt::format("mutex_id={}, mode={}", mutex, step.integer("mode", 0)));
        step.ignore("max_mutex_id");
        step.ignore("mutex_ids");
        if (name.ends_with("unlock"))
            task.unlocks.push_back(mutex);
        else
            task.locks.push_back({mutex, m_mutexes[mutex].issued++});
    } else {
        planSignals(step, task, instruction.kind == Instruction::Kind::Await);
    }
    step.finish();
}

void Core::lock(Task& task, const Operand& operand) {
    if (const auto* list = std::get_if<std::shared_ptr<const Record>>(&operand)) {
        for (const Operand& item : (*list)->items)
            lock(task, item);
    }
    const auto* view = std::get_if<TileView>(&operand);
    if (view == nullptr)
        return;
    const ir::Tile& tile = m_device.function().tiles[view->tile];
    if (tile.picksMutexIds)
        lock(task, firstPickedMutex + static_cast<long long>(m_device.bindings().firstSlots[view->tile] + view->slot));
    for (const long long mutex : tile.slotList[view->slot].mutexIds)
        lock(task, mutex);
}

void Core::lock(Task& task, long long mutex) {
    if (std::ranges::find(task.unlocks, mutex) != task.unlocks.end())
        return;
    task.locks.push_back({mutex, m_mutexes[mutex].issued++});
    task.unlocks.push_back(mutex);
}

} // namespace kshelf::run
