#include "core/run/engine/shadow.h"

#include <algorithm>

namespace kshelf::run {
namespace {

bool isBefore(const Mark& earlier, const Mark& mark, const Clock& clock) {
    if (earlier.core != mark.core)
        return earlier.tick <= clock.ofOtherCore(earlier.core, earlier.lane);
    const bool isScalar = earlier.lane >= laneOf(ir::Pipe::Scalar) && mark.lane >= laneOf(ir::Pipe::Scalar);
    return earlier.lane == mark.lane || isScalar || earlier.tick <= clock.own[earlier.lane];
}

/// Loads overtake one another, so two that write the same bytes need a barrier or another pipe between them.
bool mayOvertake(const Mark& earlier, const Mark& mark, const Clock& clock) {
    return mark.lane == laneOf(ir::Pipe::Mte2) && earlier.lane == mark.lane && earlier.core == mark.core &&
           earlier.tick != mark.tick && earlier.tick > clock.own[earlier.lane];
}

void note(Conflicts& conflicts, const Conflict& conflict) {
    if (std::ranges::none_of(conflicts, [&](const Conflict& known) {
            return known.kind == conflict.kind && known.other.operation == conflict.other.operation;
        }))
        conflicts.push_back(conflict);
}

void checkReads(const Segment& segment, long long address, const Mark& mark, const Clock& clock, bool writes,
                Conflicts& conflicts) {
    for (const Mark& read : segment.reads) {
        if ((writes || read.isAtomic != mark.isAtomic) && !isBefore(read, mark, clock))
            note(conflicts,
                 {read.isAtomic ? Conflict::Kind::RaceWithWrite : Conflict::Kind::RaceWithRead, read, address});
    }
}

} // namespace

Shadow::Iterator Shadow::firstAfter(long long address) {
    const auto next = m_segments.upper_bound(address);
    return next != m_segments.begin() && std::prev(next)->second.end > address ? std::prev(next) : next;
}

Shadow::Iterator Shadow::split(Iterator segment, long long address) {
    const auto second = m_segments.emplace_hint(std::next(segment), address, segment->second);
    segment->second.end = address;
    return second;
}

Shadow::Iterator Shadow::carve(Iterator next, long long begin, long long end) {
    if (next == m_segments.end() || next->first > begin)
        return m_segments.emplace_hint(next, begin,
                                       Segment{.end = next != m_segments.end() ? std::min(end, next->first) : end});
    if (next->first < begin)
        next = split(next, begin);
    if (next->second.end > end)
        split(next, end);
    return next;
}

void Shadow::read(long long begin, long long end, const Mark& mark, const Clock& clock, Conflicts& conflicts) {
    for (auto at = firstAfter(begin); begin < end; begin = at->second.end, ++at) {
        at = carve(at, begin, end);
        Segment& segment = at->second;
        if (segment.write && !isBefore(segment.write, mark, clock))
            note(conflicts, {Conflict::Kind::RaceWithWrite, segment.write, begin});
        if (segment.displaced && segment.displaced.tile == mark.tile)
            note(conflicts,
                 {Conflict::Kind::Clobbered, segment.write, begin, segment.displaced, segment.wasDisplacedRead});
        checkReads(segment, begin, mark, clock, false, conflicts);
        const auto same = std::ranges::find_if(segment.reads, [&](const Mark& read) {
            return read.core == mark.core && read.lane == mark.lane && read.isAtomic == mark.isAtomic;
        });
        if (same != segment.reads.end())
            *same = mark;
        else
            segment.reads.push_back(mark);
    }
}

void Shadow::write(long long begin, long long end, const Mark& mark, const Clock& clock, Conflicts& conflicts) {
    for (auto at = firstAfter(begin); begin < end; begin = at->second.end, ++at) {
        at = carve(at, begin, end);
        Segment& segment = at->second;
        if (segment.write && (!isBefore(segment.write, mark, clock) || mayOvertake(segment.write, mark, clock)))
            note(conflicts, {Conflict::Kind::RaceWithWrite, segment.write, begin});
        checkReads(segment, begin, mark, clock, true, conflicts);
        if (segment.write.tile != mark.tile) {
            segment.displaced = segment.write;
            segment.wasDisplacedRead = !segment.reads.empty();
        }
        segment.write = mark;
        segment.reads.clear();
        Segment* const before = at != m_segments.begin() ? &std::prev(at)->second : nullptr;
        if (before != nullptr && before->end == begin && before->write == mark && before->reads.empty() &&
            before->displaced == segment.displaced && before->wasDisplacedRead == segment.wasDisplacedRead) {
            before->end = segment.end;
            at = std::prev(m_segments.erase(at));
        }
    }
}

} // namespace kshelf::run
