// Counts the launches on each path through the IR of a wrapper.
#pragma once

#include "core/checks/wrapper/host_values.h"

namespace kshelf::audit {

struct LaunchPaths {
    std::set<std::size_t> repeats; ///< The launches that some path reaches after another.
    std::set<std::size_t> inLoops;
    std::vector<std::pair<Span, std::optional<std::size_t>>>
        skips; ///< Each return that can skip the launch, and its call.
    bool returns = false;
};

LaunchPaths launchPathsOf(const ir::Block& body, const ir::HostDomain& host, const HostValues& values);

} // namespace kshelf::audit
