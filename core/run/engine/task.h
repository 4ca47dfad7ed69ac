// What the scalar unit hands to a pipe.
#pragma once

#include "core/run/engine/channel.h"
#include "core/run/engine/frame.h"

#include <boost/container/small_vector.hpp>

namespace kshelf::run {

/// A mutex id serves its takers in the order in which they were issued.
struct Ticket {
    long long mutex = 0;
    long long number = 0;
};

struct Task {
    enum class Phase { None, Partial, Final };

    std::size_t at = 0; ///< Its instruction.
    ir::Pipe pipe = ir::Pipe::Scalar;
    std::vector<Operand> operands;

    boost::container::small_vector<Ticket, 4> locks;
    boost::container::small_vector<long long, 4> unlocks;
    boost::container::small_vector<Channel*, 2> waits;
    boost::container::small_vector<Channel*, 2> sets;
    bool crossesCores = false;
    bool isBarrier = false; ///< Of its own pipe; on S, of all.
    Phase phase = Phase::None;
    long long accumulator = 0; ///< The address whose flag the phase uses.
    long long phaseTurn = 0;

    Clock issued;
    /// Only if the scalar unit has gone on without it:
    std::optional<std::string> counters;
    std::unique_ptr<Frame> frame; ///< Of a vector call.
};

} // namespace kshelf::run
