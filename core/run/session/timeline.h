// A run's trace by core and pipe. What lies in any range of steps is found without going through its events.
#pragma once

#include "core/run/dry_run.h"

namespace kshelf::run {

/// In steps.
struct PipeLoad {
    long long busy = 0;
    long long waiting = 0;
};

struct Track {
    std::size_t core = 0;
    ir::Pipe pipe = ir::Pipe::Scalar;
    std::vector<const TraceEvent*> events; ///< In order. No two overlap.
    std::vector<PipeLoad> loadsBefore;     ///< For each event, of all earlier ones. Then one more, of all.

    /// The index of the first event that ends after the step begins, or else their count.
    std::size_t firstFrom(long long step) const;
    PipeLoad loadIn(long long begin, long long end) const;
};

struct EventPlace {
    std::size_t track = 0;
    std::size_t event = 0;

    bool operator==(const EventPlace&) const = default;
};

struct TimelineRace {
    std::size_t finding = 0;
    std::array<EventPlace, 2> ends; ///< As in `Race`.
};

struct Timeline {
    std::vector<Track> tracks; ///< By core, then by pipe in the order that data passes them.
    long long steps = 0;
    std::vector<TimelineRace> races; ///< Those of which the trace has both ends.

    const TraceEvent& at(EventPlace place) const { return *tracks.at(place.track).events.at(place.event); }
};

/// It points into the report's trace.
Timeline timelineOf(const Report& report);

} // namespace kshelf::run
