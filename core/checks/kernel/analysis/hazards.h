// Pairs of accesses to the same bytes that nothing orders, within a core and between a block's two kinds of core.
#pragma once

#include "core/checks/kernel/analysis/trace.h"

namespace kshelf::checks {

struct Touch {
    const Step* step = nullptr;
    const Access* access = nullptr;
};

/// At least one of the two writes. Each pair of arguments appears once.
struct Hazard {
    Touch first;
    Touch second;
    bool isAcrossCores = false;
};

/// Both certainly touch some byte. They are of slots that share bytes.
bool certainlyMeet(const Layout& layout, const Access& a, const Access& b);

std::vector<Hazard> hazardsOf(const ir::Function& function, const Layout& layout, const std::vector<Trace>& traces);

} // namespace kshelf::checks
