// Which set belongs to which wait: of flags within a core, and of events between cores.
#pragma once

#include "core/checks/kernel/analysis/trace.h"

namespace kshelf::checks {

/// Of a `sync_src` or `sync_dst`. A part that is not known is empty.
struct Flag {
    std::string_view from;
    std::string_view to;
    std::optional<long long> id;

    bool isKnown() const { return !from.empty() && !to.empty() && id; }
    bool mayBe(const Flag& other) const;
    auto operator<=>(const Flag&) const = default;
};

Flag flagOf(const Step& step);

/// The `sync_mode` of a cross-core set or wait. Empty if it is not known.
std::string_view modeOf(const ir::Operation& operation);

/// Whether `set` is a `set_cross_core` that may end the wait.
bool maySignal(const Trace& setter, const Step& set, const Trace& waiter, const Step& wait);

} // namespace kshelf::checks
