#include "core/kernel/anatomy/anatomy.h"

#include "core/base/algorithms.h"

#include <array>

namespace kshelf {

const char* spaceName(Space space) {
    constexpr std::array names{"GM",   "L1",      "L0A",       "L0B",        "L0C",    "UB",
                               "Bias", "Scaling", "ScaleLeft", "ScaleRight", "unknown"};
    return names.at(static_cast<std::size_t>(space));
}

const char* directionName(Direction direction) {
    constexpr std::array names{"unknown", "in", "out", "inout"};
    return names.at(static_cast<std::size_t>(direction));
}

const char* sectionName(Section section) {
    constexpr std::array names{"none", "cube", "vector"};
    return names.at(static_cast<std::size_t>(section));
}

const char* coreKindName(CoreKind kind) {
    constexpr std::array names{"unknown", "cube", "vector", "mixed"};
    return names.at(static_cast<std::size_t>(kind));
}

const char* pipeName(Pipe pipe) {
    constexpr std::array names{"MTE1", "MTE2", "MTE3", "M", "V", "FIX", "S"};
    return names.at(static_cast<std::size_t>(pipe));
}

const char* portKindName(Port::Kind kind) {
    constexpr std::array names{"tensor", "pointer", "scalar", "tiling", "unknown"};
    return names.at(static_cast<std::size_t>(kind));
}

bool Tile::isPlaced() const {
    return space != Space::Unknown && bytes && !slotList.empty() &&
           allOf(slotList, [](const Slot& slot) { return slot.address.has_value(); });
}

bool Anatomy::hasFixedShapes() const {
    const auto isOpen = [](const Port& port) {
        return port.kind == Port::Kind::Pointer ||
               anyOf(port.shape, [](const Dimension& dimension) { return dimension.kind != Dimension::Kind::Fixed; });
    };
    return anyOf(ports, [](const Port& port) { return port.isMemory(); }) && !anyOf(ports, isOpen);
}

} // namespace kshelf
