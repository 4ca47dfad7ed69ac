// A vector or SIMT function, which pipe V runs as one piece.
#include "core/base/phrase.h"
#include "core/run/engine/core.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>
#include <utility>

namespace kshelf::run {
namespace {

constexpr long long mostThreads = 2048;

std::array<long long, 3> extentsOf(const Frame& frame, const ir::Call& call) {
    std::array<long long, 3> extents{1, 1, 1};
    const auto threads = std::ranges::find(call.arguments, "threads", &ir::Argument::keyword);
    const Operand given = threads != call.arguments.end() ? frame.evaluate(threads->value) : Operand();
    const auto items = itemsOf(given);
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
    if (call.kind == ir::Call::Kind::SimtFunction)
        runThreads(call, task.at + 1, instruction.target);
    else if (runBody(task.at + 1, instruction.target) != instruction.target)
        throw Halt{Fault::NotModelled, phrase("The model lacks `{}`.", "simt.syncthreads")};
}

/// One after another, each as far as the next barrier. Only a thread that stops at one needs a frame of its own.
void Core::runThreads(const ir::Call& call, std::size_t begin, std::size_t end) {
    struct Waiting {
        Thread thread;
        std::size_t at;
        Frame frame;
    };
    Frame& shared = *m_activeFrame;
    const auto extents = extentsOf(shared, call);
    std::deque<Waiting> waiting;
    const auto resume = [&](const Thread& thread, std::size_t from) {
        m_thread = thread;
        const std::size_t at = runBody(from, end);
        if (at == end)
            return;
        m_device.spend(std::ssize(m_device.function().operations));
        waiting.push_back({thread, at, shared});
    };
    for (long long flat = 0; flat < extents[0] * extents[1] * extents[2]; ++flat)
        resume({{flat % extents[0], flat / extents[0] % extents[1], flat / extents[0] / extents[1]}, extents}, begin);
    while (!waiting.empty()) {
        const std::size_t barrier = waiting.front().at;
        if (std::ranges::count(waiting, barrier, &Waiting::at) != extents[0] * extents[1] * extents[2]) {
            m_current = barrier;
            throw Halt{Fault::NotModelled, phrase("Only some of the threads reach this barrier.")};
        }
        for (Waiting& each : std::exchange(waiting, {})) {
            shared = std::move(each.frame);
            resume(each.thread, barrier + 1);
        }
    }
    m_thread.reset();
}

std::size_t Core::runBody(std::size_t begin, std::size_t end) {
    std::vector<Operand> operands;
    for (std::size_t at = begin; at < end;) {
        const Instruction& instruction = m_program[at];
        m_current = at;
        m_device.spend(1);
        if (instruction.kind == Instruction::Kind::ThreadBarrier)
            return at;
        if (instruction.kind == Instruction::Kind::Operation) {
            evaluateArguments(m_device.function().operations[instruction.statement->index], operands);
            perform(at++, operands);
        } else {
            at = m_activeFrame->follow(instruction, at);
        }
    }
    return end;
}

} // namespace kshelf::run
