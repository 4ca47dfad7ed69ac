#include "core/checks/tiles/tile_checks.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/checks/tiles/tile_subject.h"

namespace kshelf {
namespace {

using Checks = std::vector<Check<TileSubject>>;

Checks tileChecks() {
    return {tileOverflow(), tileAlignment(), tileOverlap(), mutexRange(), unguardedTile()};
}

Outcomes noOutcomes(const Checks& checks) {
    Outcomes outcomes;
    for (const auto& check : checks)
        outcomes.push_back({.rule = check.rule});
    return outcomes;
}

void examine(const Checks& checks, const std::string& path, const std::string& kernel, const Anatomy& anatomy,
             const Platform* given, Outcomes& outcomes) {
    const Platform& platform = platformFor(anatomy, given);
    const TileSubject subject{path, kernel, anatomy, platform, memoryOf(anatomy, platform)};
    for (std::size_t index = 0; index < checks.size(); ++index)
        checks[index].run(subject, outcomes[index]);
}

} // namespace

void TileSubject::countPlaced(Outcome& outcome) const {
    if (anyOf(memory, [](const SpaceMap& map) { return !map.regions.empty(); }))
        ++outcome.examined;
    if (outcome.skipped.empty() && !hasCompleteMemory(anatomy))
        outcome.skipped =
            phrase("Tiles that cannot be placed were not examined; the first are in `{}` of {}.", kernel, path);
}

Rules tileRules() {
    return rulesOf(tileChecks());
}

Outcomes checkTiles(const std::vector<SourcePtr>& files, const Platform* platform) {
    forEachInParallel(files.size(), [&](std::size_t index) { files[index]->code(); });
    const Checks checks = tileChecks();
    Outcomes outcomes = noOutcomes(checks);
    for (const SourcePtr& file : files) {
        for (const Kernel* kernel : file->code() ? file->code()->kernels() : std::vector<const Kernel*>()) {
            if (kernel->anatomy)
                examine(checks, file->path(), kernel->name, *kernel->anatomy, platform, outcomes);
        }
    }
    return outcomes;
}

Findings tileFindings(const std::string& path, const std::string& kernel, const Anatomy& anatomy,
                      const Platform* platform) {
    const Checks checks = tileChecks();
    Outcomes outcomes = noOutcomes(checks);
    examine(checks, path, kernel, anatomy, platform, outcomes);
    return findingsOf(outcomes);
}

Findings tileFindings(const std::string& path, const Kernel& kernel, const Platform* platform) {
    return kernel.anatomy ? tileFindings(path, kernel.name, *kernel.anatomy, platform) : Findings();
}

} // namespace kshelf
