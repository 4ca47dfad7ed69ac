#include "core/ir/device.h"

#include <array>

namespace kshelf::ir {

const char* spaceName(Space space) {
    constexpr std::array names{"GM",   "L1",      "L0A",       "L0B",        "L0C",    "UB",
                               "Bias", "Scaling", "ScaleLeft", "ScaleRight", "unknown"};
    return names.at(static_cast<std::size_t>(space));
}

const char* sectionName(Section section) {
    constexpr std::array names{"none", "cube", "vector"};
    return names.at(static_cast<std::size_t>(section));
}

const char* pipeName(Pipe pipe) {
    constexpr std::array names{"MTE1", "MTE2", "MTE3", "M", "V", "FIX", "S"};
    return names.at(static_cast<std::size_t>(pipe));
}

} // namespace kshelf::ir
