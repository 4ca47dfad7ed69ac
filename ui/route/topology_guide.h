#pragma once

#include "core/kb/topology_map.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// What Route shows until a topology is chosen: how to begin, and what the map says of each topology.
class TopologyGuide final : public Sheet {
public:
    TopologyGuide();

    void present(const TopologyMap& map);
};

} // namespace kshelf::ui
