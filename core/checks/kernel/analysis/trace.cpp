#include "core/checks/kernel/analysis/trace.h"

#include <algorithm>

namespace kshelf::checks {

void Clock::join(const Clock& other) {
    for (std::size_t pipe = 0; pipe < pipeCount; ++pipe)
        steps[pipe] = std::max(steps[pipe], other.steps[pipe]);
    events |= other.events;
}

std::uint32_t eventBits(std::optional<long long> id) {
    return id && *id >= 0 && *id < 16 ? 1U << *id : ~barrierEvent;
}

bool Trace::hasUnknownCount(std::size_t step, std::size_t at) const {
    for (std::size_t scope = steps[step].scope; scopes[scope].end <= at; scope = scopes[scope].parent) {
        if (scopes[scope].isSampled)
            return true;
    }
    return false;
}

bool Trace::mayBothRun(std::size_t earlier, std::size_t later) const {
    if (isTentative(earlier) || isTentative(later))
        return false;
    bool earlierBranches = false;
    std::size_t common = steps[earlier].scope;
    for (; scopes[common].end <= later; common = scopes[common].parent) {
        if (scopes[common].isDeadEnd)
            return false;
        earlierBranches = earlierBranches || scopes[common].kind == Scope::Kind::Branch;
    }
    bool laterBranches = false;
    for (std::size_t scope = steps[later].scope; scope != common; scope = scopes[scope].parent)
        laterBranches = laterBranches || scopes[scope].kind == Scope::Kind::Branch;
    // In different rounds, a branch may be for the first or the last round alone.
    return scopes[common].kind == Scope::Kind::Loop ? !earlierBranches && !laterBranches
                                                    : !earlierBranches || !laterBranches;
}

bool Trace::isOrdered(std::size_t earlier, std::size_t later) const {
    const auto pipe = steps[earlier].pipe;
    return !pipe || steps[later].clock.steps.at(static_cast<std::size_t>(*pipe)) > earlier;
}

} // namespace kshelf::checks
