// One cube or vector core: a scalar unit that issues tasks, and pipes that run them in order.
#pragma once

#include "core/run/engine/memory.h"
#include "core/run/engine/task.h"

namespace kshelf::run {

class Device;

struct CoreId {
    std::size_t index = 0; ///< Among all cores of the launch.
    long long block = 0;
    int subblock = 0;
    bool isCube = false;
};

/// A SIMT thread.
struct Thread {
    static constexpr long long warpSize = 32;
    /// For each lane of a warp that takes part in an operation, its first argument.
    using Offers = std::array<std::optional<Scalar>, warpSize>;

    std::array<long long, 3> index{};
    std::array<long long, 3> extents{1, 1, 1};
    const Offers* offers = nullptr; ///< Only during an operation of the warp.
    /// How often each loop has gone round, by its last instruction: outer loops come first.
    std::map<std::size_t, long long, std::greater<>> rounds;

    long long flatIndex() const { return index[0] + extents[0] * (index[1] + extents[1] * index[2]); }
    long long lane() const { return flatIndex() % warpSize; }
};

class Core final {
public:
    Core(Device& device, const Program& program, CoreId id);

    /// Runs until it must wait. `mayRunAhead`: the scalar unit may leave one waiting task to its pipe, and go on.
    /// False if nothing moved. Throws a `Halt`, for which `place` then says where.
    bool advance(bool mayRunAhead);
    bool isFinished() const { return m_at == m_program.size() && !m_next && m_queued == 0; }
    /// Reports what each of its pipes waits for.
    void reportWaits();

    Device& device() const { return m_device; }
    const CoreId& id() const { return m_id; }
    Frame& frame() const { return *m_activeFrame; }
    const Thread* thread() const { return m_thread ? &*m_thread : nullptr; }
    std::any& stateSlot(std::type_index type, bool isOfCall) { return (isOfCall ? m_callState : m_coreState)[type]; }

    /// The statement that is running.
    Span span() const { return m_program[m_current].statement->span; }
    /// "vector core 3, i = 2".
    std::string place() const;
    /// For an access that the running operation makes.
    Mark markOf(std::size_t operation, Access kind) const;
    const Clock& clock() const { return m_clocks[laneOf(m_pipe)]; }
    void requireDefined(Origin origin);

private:
    struct Mutex {
        long long issued = 0;
        long long released = 0;
        ir::Pipe holder = ir::Pipe::Scalar; ///< The last.
        Clock clock;
    };
    /// Its users go in the order of issue. On the device one may overtake, and then reads or spoils another's sum.
    struct PhaseFlag {
        long long issued = 0;
        long long served = 0;
        bool isSet = false;
        Clock clock;
    };

    // Issuing: issue.cpp
    void issue();
    void evaluateArguments(const ir::Operation& operation, std::vector<Operand>& operands) const;
    void planOperation(Task& task);
    void planSync(Task& task);
    void lock(Task& task, const Operand& operand);
    void lock(Task& task, long long mutex);

    // Running: core.cpp
    bool drainQueues();
    void defer();
    bool isReady(const Task& task) const;
    void acquire(const Task& task);
    void execute(Task& task);
    void release(const Task& task);
    void perform(std::size_t at, std::span<const Operand> operands);

    // vector_calls.cpp
    void runVectorCall(const Task& task);
    struct StoppedThread;
    void runThreads(const ir::Call& call, std::size_t begin, std::size_t end);
    void resumeThread(std::size_t from, std::size_t end, std::vector<StoppedThread>& stopped);
    void runWarpOperations(std::vector<StoppedThread>& warp, std::size_t end);
    /// Gives the barrier or the operation of a warp at which it stopped, or `end`.
    std::size_t runBody(std::size_t begin, std::size_t end);

    // waits.cpp
    std::string_view nameOf(const Task& task) const;
    std::string describeWait(const Task& task) const;

    Device& m_device;
    const Program& m_program;
    CoreId m_id;
    Frame m_frame;
    std::size_t m_at = 0;
    std::optional<Task> m_next; ///< Issued, and not yet taken by its pipe.
    std::array<std::deque<Task>, pipeCount> m_queues;
    std::size_t m_queued = 0;

    std::array<Tick, laneCount> m_ticks{};
    std::array<Clock, pipeCount> m_clocks; ///< A pipe's own lane says which of its tasks are known to be over.
    std::map<long long, Mutex> m_mutexes;
    std::map<long long, PhaseFlag> m_phaseFlags;
    std::map<std::size_t, std::size_t> m_rounds; ///< How often each handover has been issued.
    std::map<std::type_index, std::any> m_coreState;
    std::map<std::type_index, std::any> m_callState;

    // What is running:
    std::size_t m_current = 0;
    ir::Pipe m_pipe = ir::Pipe::Scalar;
    Frame* m_activeFrame = &m_frame;
    const Task* m_task = nullptr;
    std::optional<Thread> m_thread;
};

} // namespace kshelf::run
