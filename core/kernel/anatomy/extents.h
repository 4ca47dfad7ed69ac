#pragma once

#include "core/kernel/anatomy/value.h"

#include <map>

namespace kshelf::folding {

/// Follows the open dimensions of a kernel's tensors, to find the sizes that its code takes for granted.
class Extents final {
public:
    /// The value of `port.shape[axis]`.
    Value dimension(std::size_t port, std::size_t axis);
    /// The marks for `dimension // divisor`.
    Marks quotient(std::size_t dimension, long long divisor, int line);
    void loopOver(const Marks& bounds) { m_looped |= bounds; }
    /// A valid shape or a mask was computed from these.
    void trimBy(const Marks& marks) { m_trimming |= marks; }
    void setValidShape(const Value& tile, const Value& shape);
    /// `load(tile, tensor, offsets)`; with `inTiles`, the offsets count tiles.
    void load(const Anatomy& anatomy, const Call& call, bool inTiles, int line);

    std::vector<Limit> limits() const;

private:
    /// A dimension or, with a divisor, its quotient.
    struct Extent {
        std::size_t port = 0;
        std::size_t axis = 0;
        std::size_t dimension = 0;
        long long divisor = 0;
        int line = 0;
    };
    struct Load {
        std::size_t dimension = 0;
        std::size_t tile = 0;
        std::size_t tileAxis = 0;
        long long width = 0;          ///< 0 if it is not known how the tile lies in the tensor.
        std::optional<long long> end; ///< If the offset is a constant.
        int line = 0;
    };
    Marks add(const Extent& extent);
    std::optional<Limit> limitOf(std::size_t dimension) const;

    std::vector<Extent> m_extents;
    std::vector<Load> m_loads;
    /// By tile and axis: whether a valid shape that is set there varies.
    std::map<std::pair<std::size_t, std::size_t>, bool> m_validShapes;
    Marks m_looped;
    Marks m_trimming;
};

} // namespace kshelf::folding
