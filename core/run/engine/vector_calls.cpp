// A vector or SIMT function, which pipe V runs as one piece.
#include "core/base/phrase.h"
#include "core/run/engine/core.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>

namespace kshelf::run {
namespace {

constexpr long long mostThreads = 2048;

std::array<long long, 3> extentsOf(const Frame& frame, const ir::Call& call) {
    std::array<long long, 3> extents{1, 1, 1};
    const auto threads = std::ranges::find(call.arguments, "threads", &ir::Argument::keyword);
    const Operand given = threads != call.arguments.end() ? frame.evaluate(threads->value) : Operand();
    const auto* list = std::get_if<std::shared_ptr<const Record>>(&given);
    const auto items = list != nullptr ? std::span((*list)->items) : std::span(&given, 1);
    long long count = 1;
    for (std::size_t axis = 0; axis < std::min(items.size(), extents.size()); ++axis) {
        extents[axis] = frame.integerOf(items[axis]);
        count *= std::clamp(extents[axis], 0LL, mostThreads + 1);
    }
    if (count < 1 || count > mostThreads || items.size() > extents.size())
        throw Halt{Fault::NotModelled, phrase("A SIMT function takes from 1 to {} threads.", mostThreads)};
    return extents;
}

} // namespace

void Core::runVectorCall(const Task& task) {
    const Instruction& instruction = m_program[task.at];
    const ir::Call& call = m_device.function().calls[instruction.statement->index];
    m_callState.clear();
    if (call.kind != ir::Call::Kind::SimtFunction)
        return runBody(task.at + 1, instruction.target);
    // One after another, which is right as long as no thread waits for another.
    const auto extents = extentsOf(*m_activeFrame, call);
    for (long long flat = 0; flat < extents[0] * extents[1] * extents[2]; ++flat) {
        m_thread = {{flat % extents[0], flat / extents[0] % extents[1], flat / extents[0] / extents[1]}, extents};
        runBody(task.at + 1, instruction.target);
    }
    m_thread.reset();
}

void Core::runBody(std::size_t begin, std::size_t end) {
    std::vector<Operand> operands;
    for (std::size_t at = begin; at >= begin && at < end;) {
        const Instruction& instruction = m_program[at];
        m_current = at;
        m_device.spend(1);
        if (instruction.kind == Instruction::Kind::Operation) {
            evaluateArguments(m_device.function().operations[instruction.statement->index], operands);
            perform(at++, operands);
        } else {
            at = m_activeFrame->follow(instruction, at);
        }
    }
}

} // namespace kshelf::run
