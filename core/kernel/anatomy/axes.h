#pragma once

#include "core/kernel/anatomy/value.h"

#include <map>
#include <set>

namespace kshelf::folding {

/// Finds which axes of a kernel's tensors its loads and stores walk in step. Those have one size.
class Axes final {
public:
    void setValidShape(const Call& call);
    /// `name` is "load", "store_tile", ...
    void access(const Anatomy& anatomy, std::string_view name, const Call& call);
    /// Fills in each open dimension's `walk`, `step` and `isTiled`.
    void settle(Anatomy& anatomy) const;

private:
    struct Walk {
        std::set<std::string> accesses; ///< Each as its offset and its extent are written.
        long long step = 0;
        bool isTiled = false;
        bool isClear = true;
    };
    using Axis = std::pair<std::size_t, std::size_t>; ///< Of a port or of a tile.

    std::map<Axis, Walk> m_walks;
    std::map<Axis, std::string> m_validShapes;
};

} // namespace kshelf::folding
