#include "ui/inspect/space_colour.h"

#include "ui/widgets/theme.h"

namespace kshelf::ui {

QColor colourOf(ir::Space space) {
    const auto either = [](QRgb light, QRgb dark) { return QColor(theme().dark ? dark : light); };
    switch (space) {
    case ir::Space::Ub:
        return either(0x0a7580, 0x5ccbd5);
    case ir::Space::L1:
        return either(0x3f55d6, 0x8fa2ff);
    case ir::Space::L0A:
    case ir::Space::L0B:
        return either(0x1c6fb8, 0x74b9f5);
    case ir::Space::L0C:
        return either(0x8a35b8, 0xd09df5);
    default:
        return theme().colour(Tone::Neutral);
    }
}

} // namespace kshelf::ui
