// The order that a core enforces between its pipes, as a vector clock for each: mutexes, flags, barriers and phases.
#pragma once

#include "core/checks/kernel/analysis/trace.h"

#include <map>

namespace kshelf::checks {

class PipeOrder final {
public:
    /// Nothing stands for an id that is not known, which may be any.
    using Id = std::optional<long long>;
    /// Stands for the flag by which phased operations hand an accumulator over.
    static constexpr long long phaseMutex = -1;

    void lock(ir::Pipe pipe, Id mutex);
    void unlock(ir::Pipe pipe, Id mutex);
    /// Puts step number `index` on a pipe, and returns what has happened by then.
    Clock issue(ir::Pipe pipe, std::size_t index);
    void barrier();
    /// Takes in the order that another branch has made.
    void join(const PipeOrder& other);
    /// Carries out an operation of `pl.system`, and sets the step's pipe and clock.
    void synchronise(Step& step);

private:
    /// What the pipes that released each id had done.
    struct Releases {
        std::map<long long, Clock> byId;
        Clock ofUnknownId;

        void release(Id id, const Clock& clock);
        void acquire(Id id, Clock& clock) const;
        void join(const Releases& other);
    };

    Clock& clockOf(ir::Pipe pipe);

    std::array<Clock, pipeCount> m_pipes;
    Releases m_mutexes;
    std::map<std::pair<ir::Pipe, ir::Pipe>, Releases> m_flags;
    Clock m_signalled; ///< What other cores have been told of, and so may answer.
};

} // namespace kshelf::checks
