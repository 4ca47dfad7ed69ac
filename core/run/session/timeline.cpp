#include "core/run/session/timeline.h"

#include <algorithm>

namespace kshelf::run {
namespace {

constexpr std::array pipesInOrder{ir::Pipe::Scalar, ir::Pipe::Mte2,   ir::Pipe::Mte1, ir::Pipe::Matrix,
                                  ir::Pipe::Fix,    ir::Pipe::Vector, ir::Pipe::Mte3};

PipeLoad withSteps(PipeLoad load, const TraceEvent& event, long long steps) {
    (event.isWait ? load.waiting : load.busy) += steps;
    return load;
}

PipeLoad loadBefore(const Track& track, long long step) {
    const std::size_t at = track.firstFrom(step);
    if (at == track.events.size())
        return track.loadsBefore.back();
    return withSteps(track.loadsBefore[at], *track.events[at], std::max(step - track.events[at]->begin, 0LL));
}

/// An operation takes one step, so the busy steps before it count the operations.
std::optional<EventPlace> placeOfEnd(const Timeline& timeline, const Race::End& end) {
    const auto track = std::ranges::find_if(
        timeline.tracks, [&](const Track& each) { return each.core == end.core && each.pipe == end.pipe; });
    if (track == timeline.tracks.end())
        return {};
    const auto after = std::ranges::lower_bound(track->loadsBefore, end.ordinal, {}, &PipeLoad::busy);
    if (after == track->loadsBefore.end() || after == track->loadsBefore.begin())
        return {};
    return EventPlace{static_cast<std::size_t>(track - timeline.tracks.begin()),
                      static_cast<std::size_t>(after - track->loadsBefore.begin() - 1)};
}

} // namespace

std::size_t Track::firstFrom(long long step) const {
    return std::ranges::upper_bound(events, step, {}, &TraceEvent::end) - events.begin();
}

PipeLoad Track::loadIn(long long begin, long long end) const {
    const PipeLoad from = loadBefore(*this, begin);
    const PipeLoad to = loadBefore(*this, end);
    return {to.busy - from.busy, to.waiting - from.waiting};
}

Timeline timelineOf(const Report& report) {
    Timeline timeline;
    for (std::size_t core = 0; core < report.cores.size(); ++core) {
        for (const ir::Pipe pipe : pipesInOrder)
            timeline.tracks.push_back({.core = core, .pipe = pipe, .loadsBefore = {PipeLoad()}});
    }
    for (const TraceEvent& event : report.trace) {
        Track& track = timeline.tracks[event.core * pipesInOrder.size() +
                                       (std::ranges::find(pipesInOrder, event.pipe) - pipesInOrder.begin())];
        track.events.push_back(&event);
        track.loadsBefore.push_back(withSteps(track.loadsBefore.back(), event, event.end - event.begin));
        timeline.steps = std::max(timeline.steps, event.end);
    }
    std::erase_if(timeline.tracks, [](const Track& track) { return track.events.empty(); });
    for (const Race& race : report.races) {
        const auto own = placeOfEnd(timeline, race.ends[0]);
        const auto other = placeOfEnd(timeline, race.ends[1]);
        if (own && other)
            timeline.races.push_back({race.finding, {*own, *other}});
    }
    return timeline;
}

} // namespace kshelf::run
