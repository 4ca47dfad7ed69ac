// For each range of a memory's bytes, who wrote it last and who has read it since.
#pragma once

#include "core/run/engine/clock.h"

#include <boost/container/small_vector.hpp>

#include <map>

namespace kshelf::run {

/// One access.
struct Mark {
    static constexpr std::uint16_t noTile = 0xFFFF;

    Tick tick = 0; ///< 0 for no access.
    std::uint32_t operation = 0;
    std::uint16_t core = 0;
    std::uint16_t tile = noTile;
    std::uint8_t lane = 0;
    bool isAtomic = false;

    explicit operator bool() const { return tick != 0; }
    bool operator==(const Mark&) const = default;
};

struct Segment {
    long long end = 0;
    Mark write;
    Mark displaced; ///< The write before, if it went through another tile.
    bool wasDisplacedRead = false;
    boost::container::small_vector<Mark, 1> reads; ///< The last of each lane of each core. Atomics count too.
};

/// An earlier access that a new one is at odds with.
struct Conflict {
    enum class Kind { RaceWithWrite, RaceWithRead, Clobbered };

    Kind kind = Kind::RaceWithWrite;
    Mark other;
    long long address = 0;
    Mark displaced; ///< If clobbered: the write whose value was lost.
    bool wasDisplacedRead = false;
};

using Conflicts = std::vector<Conflict>;

class Shadow final {
public:
    /// Both add to `conflicts`, once for each other operation. `clock` is that of the lane that makes the access.
    void read(long long begin, long long end, const Mark& mark, const Clock& clock, Conflicts& conflicts);
    void write(long long begin, long long end, const Mark& mark, const Clock& clock, Conflicts& conflicts);

    /// By their first byte. Bytes that nothing has touched are in none.
    const std::map<long long, Segment>& segments() const { return m_segments; }

private:
    using Iterator = std::map<long long, Segment>::iterator;

    /// The first segment that ends after the address.
    Iterator firstAfter(long long address);
    /// Cuts a segment in two, and gives the second.
    Iterator split(Iterator segment, long long address);
    /// The segment that starts at `begin` and ends at `end` or before. `next` is `firstAfter(begin)`.
    Iterator carve(Iterator next, long long begin, long long end);

    std::map<long long, Segment> m_segments;
};

} // namespace kshelf::run
