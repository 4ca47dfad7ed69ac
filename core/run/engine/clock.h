// Vector clocks: what a pipe knows to have finished, on its own core and on others.
#pragma once

#include "core/ir/device.h"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace kshelf::run {

using Tick = std::uint32_t;

/// Each pipe has a lane. Scalar reads have one more: they are over before the next instruction is issued.
constexpr std::size_t pipeCount = 7;
constexpr std::size_t scalarReadLane = pipeCount;
constexpr std::size_t laneCount = pipeCount + 1;

constexpr std::size_t laneOf(ir::Pipe pipe) {
    return static_cast<std::size_t>(pipe);
}

/// Lane after lane, of core after core.
using DeviceTicks = std::vector<Tick>;

/// Most sync stays within a core, so the other cores' part is shared between copies.
struct Clock {
    std::array<Tick, laneCount> own{};
    std::shared_ptr<const DeviceTicks> others; ///< Null while nothing is known of them.
    long long step = 0;                        ///< For the trace.

    /// Both belong to one core.
    void join(const Clock& other);
    /// As another core would receive it.
    Clock sentFrom(std::size_t core, std::size_t coreCount) const;
    void receive(const Clock& sent, std::size_t core);
    Tick ofOtherCore(std::size_t core, std::size_t lane) const {
        return others != nullptr ? (*others)[core * laneCount + lane] : 0;
    }
};

} // namespace kshelf::run
