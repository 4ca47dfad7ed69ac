// The chip that a kernel is for: how much each on-chip space holds, and how its addresses align.
#pragma once

#include "core/base/result.h"
#include "core/ir/api_names.h"

namespace kshelf::ir {

struct Target {
    using Capacities = std::map<Space, long long>;

    std::string name;
    std::string path;                 ///< Of its platform `.ini`. Empty for built-in figures, which are unconfirmed.
    std::vector<std::string> aliases; ///< What `jit(arch=)` may call it, in lower case.
    Capacities capacities;
    std::map<OnlyVersion, Capacities> capacitiesByVersion; ///< Where one version of the API gives other figures.

    bool isConfirmed() const { return !path.empty(); }
    std::optional<long long> capacityOf(Space space) const;
    /// Its name, and where the figures come from.
    std::string describe() const;
};

/// The first is the default.
const std::vector<Target>& builtInTargets();
/// By an alias in any case, which a model may follow, as in "Ascend950PR_9579". Null if none has it.
const Target* findTarget(std::string_view alias);
/// `given` unless it is null; else the built-in one that `arch` names; else the default.
const Target& targetFor(std::string_view arch, const Target* given);

/// Reads `[AICoreSpec]` of an SDK's platform file. A space that it leaves out has no known capacity.
Result<Target> readTarget(const std::string& path);
Result<Target> parseTarget(std::string_view text, const std::string& path);

/// 1 for a space with no rule.
long long alignmentOf(Space space);

} // namespace kshelf::ir
