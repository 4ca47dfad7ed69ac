#pragma once

#include "core/base/result.h"
#include "core/kernel/anatomy/anatomy.h"

#include <map>

namespace kshelf {

/// How much each on-chip space holds.
struct Platform {
    std::string name;
    std::string path; ///< Of its `.ini`. Empty for built-in figures, which are unconfirmed.
    Strings arches;   ///< The values of `jit(arch=)` that mean it.
    std::map<Space, long long> capacities;

    bool isConfirmed() const { return !path.empty(); }
    std::optional<long long> capacityOf(Space space) const;
    /// Its name, and where the figures come from.
    std::string describe() const;
};

const std::vector<Platform>& builtInPlatforms();
/// `given` unless it is null; else the built-in one that the kernel's `arch` names; else the default.
const Platform& platformFor(const Anatomy& anatomy, const Platform* given);

/// Reads `[AICoreSpec]` of an SDK's platform file. A space that it leaves out has no known capacity.
Result<Platform> readPlatform(const std::string& path);
Result<Platform> parsePlatform(std::string_view text, const std::string& path);

/// 1 for a space with no rule.
long long alignmentOf(Space space);

} // namespace kshelf
