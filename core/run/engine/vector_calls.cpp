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

/// The loop from `first` to `last` goes round, so those within it start anew.
void countRound(Thread& thread, std::size_t first, std::size_t last) {
    ++thread.rounds[last];
    thread.rounds.erase(thread.rounds.upper_bound(last), thread.rounds.upper_bound(first));
}

Scalar offerOf(const Frame& frame, const ir::Operation& operation) {
    const ir::Argument* const value = operation.find(operation.find("value") != nullptr ? "value" : "predicate");
    const Operand offer = value != nullptr ? frame.evaluate(value->value) : Scalar();
    if (!std::holds_alternative<Scalar>(offer))
        throw Halt{Fault::NotModelled, phrase("A number is needed here, and the model has none.")};
    return std::get<Scalar>(offer);
}

} // namespace

void Core::runVectorCall(const Task& task) {
    const Instruction& instruction = m_program[task.at];
    const ir::Call& call = m_device.function().calls[instruction.statement->index];
    m_callState.clear();
    if (call.kind == ir::Call::Kind::SimtFunction)
        runThreads(call, task.at + 1, instruction.target);
    else if (const std::size_t at = runBody(task.at + 1, instruction.target); at != instruction.target)
        throw Halt{Fault::NotModelled, phrase("The model lacks `{}`.",
                                              m_device.function().operations[m_program[at].statement->index].name)};
}

/// Only a thread that has to wait for others needs a frame of its own.
struct Core::StoppedThread {
    Thread thread;
    std::size_t at;
    Frame frame;

    /// Lanes that part at a branch meet again after it, so the one that is furthest behind must go first.
    bool isBehind(const StoppedThread& other, const Program& program) const {
        auto loops = thread.rounds;
        loops.insert(other.thread.rounds.begin(), other.thread.rounds.end());
        for (const auto& [last, count] : loops) {
            const auto roundsOf = [loop = last](const Thread& each) {
                return each.rounds.contains(loop) ? each.rounds.at(loop) : 0;
            };
            const bool holdsBoth = program[last].target <= std::min(at, other.at) && std::max(at, other.at) < last;
            if (holdsBoth && roundsOf(thread) != roundsOf(other.thread))
                return roundsOf(thread) < roundsOf(other.thread);
        }
        return at < other.at;
    }
};

/// Warp after warp, and thread after thread, each as far as the next barrier.
void Core::runThreads(const ir::Call& call, std::size_t begin, std::size_t end) {
    const auto extents = extentsOf(*m_activeFrame, call);
    const long long count = extents[0] * extents[1] * extents[2];
    std::vector<StoppedThread> waiting;
    const auto runAll = [&](const std::function<std::size_t(long long)>& enter) {
        for (long long first = 0; first < count; first += Thread::warpSize) {
            std::vector<StoppedThread> warp;
            for (long long flat = first; flat < std::min(first + Thread::warpSize, count); ++flat)
                resumeThread(enter(flat), end, warp);
            runWarpOperations(warp, end);
            std::ranges::move(warp, std::back_inserter(waiting));
        }
    };
    runAll([&](long long flat) {
        m_thread = {{flat % extents[0], flat / extents[0] % extents[1], flat / extents[0] / extents[1]}, extents};
        return begin;
    });
    while (!waiting.empty()) {
        const std::size_t barrier = waiting.front().at;
        if (std::ranges::count(waiting, barrier, &StoppedThread::at) != count) {
            m_current = barrier;
            throw Halt{Fault::NotModelled, phrase("Only some of the threads reach this barrier.")};
        }
        std::vector<StoppedThread*> inOrder(count);
        std::vector<StoppedThread> arrived = std::exchange(waiting, {});
        for (StoppedThread& each : arrived)
            inOrder[each.thread.flatIndex()] = &each;
        runAll([&](long long flat) {
            m_thread = std::move(inOrder[flat]->thread);
            *m_activeFrame = std::move(inOrder[flat]->frame);
            return barrier + 1;
        });
    }
    m_thread.reset();
}

void Core::resumeThread(std::size_t from, std::size_t end, std::vector<StoppedThread>& stopped) {
    const std::size_t at = runBody(from, end);
    if (at == end)
        return;
    m_device.spend(std::ssize(m_device.function().operations));
    stopped.push_back({m_thread.value(), at, *m_activeFrame});
}

/// Until each lane has ended or stands at a barrier.
void Core::runWarpOperations(std::vector<StoppedThread>& warp, std::size_t end) {
    const auto isAtBarrier = [&](const StoppedThread& each) {
        return m_program[each.at].kind == Instruction::Kind::ThreadBarrier;
    };
    const auto isBehind = [&](const StoppedThread& one, const StoppedThread& other) {
        return !isAtBarrier(one) && (isAtBarrier(other) || one.isBehind(other, m_program));
    };
    std::vector<Operand> operands;
    while (!std::ranges::all_of(warp, isAtBarrier)) {
        const StoppedThread last = *std::ranges::min_element(warp, isBehind);
        const ir::Operation& operation = m_device.function().operations[m_program[last.at].statement->index];
        m_current = last.at;
        std::vector<StoppedThread> active;
        Thread::Offers offers;
        for (StoppedThread& each : std::exchange(warp, {})) {
            const bool takesPart = each.at == last.at && !isBehind(last, each);
            if (takesPart)
                offers.at(each.thread.lane()) = offerOf(each.frame, operation);
            (takesPart ? active : warp).push_back(std::move(each));
        }
        for (StoppedThread& each : active) {
            m_thread = std::move(each.thread);
            *m_activeFrame = std::move(each.frame);
            m_current = last.at;
            evaluateArguments(operation, operands);
            m_thread->offers = &offers;
            perform(last.at, operands);
            m_thread->offers = nullptr;
            resumeThread(last.at + 1, end, warp);
        }
    }
}

std::size_t Core::runBody(std::size_t begin, std::size_t end) {
    std::vector<Operand> operands;
    for (std::size_t at = begin; at < end;) {
        const Instruction& instruction = m_program[at];
        m_current = at;
        m_device.spend(1);
        if (instruction.kind == Instruction::Kind::ThreadBarrier ||
            instruction.kind == Instruction::Kind::WarpOperation)
            return at;
        if (instruction.kind == Instruction::Kind::Operation) {
            evaluateArguments(m_device.function().operations[instruction.statement->index], operands);
            perform(at++, operands);
        } else {
            const std::size_t next = m_activeFrame->follow(instruction, at);
            if (next <= at && m_thread)
                countRound(*m_thread, next, at);
            at = next;
        }
    }
    return end;
}

} // namespace kshelf::run
