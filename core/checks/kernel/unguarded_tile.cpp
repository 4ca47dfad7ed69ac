#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

std::string describe(const KernelSubject& subject, Touch touch) {
    const char* pipe = pipeName(touch.step->pipe.value_or(Pipe::Scalar));
    const int line = subject.function.lineOf(touch.step->operation->span);
    return writes(touch.access->argument->role)
               ? phrase("pipe {} writes `{}` on line {}", pipe, subject.nameOf(*touch.access), line)
               : phrase("pipe {} reads `{}` on line {}", pipe, subject.nameOf(*touch.access), line);
}

/// The rules about phases and event ids say more about these.
bool hasOwnRule(const KernelSubject& subject, const Hazard& hazard) {
    const Tile& tile = subject.tileOf(*hazard.second.access);
    if (hazard.isAcrossCores)
        return subject.function.operations[tile.declaration].find("fwd_ids") != nullptr;
    const auto isPhasedMatmul = [](Touch touch) {
        return touch.step->pipe == Pipe::Matrix && isPhased(*touch.step->operation);
    };
    return keywordTouchOf(subject, hazard) != nullptr ||
           (tile.space == Space::L0C && (isPhasedMatmul(hazard.first) || isPhasedMatmul(hazard.second)));
}

void checkUnguardedTile(const KernelSubject& subject, Outcome& outcome) {
    subject.countTraced(outcome);
    std::set<std::tuple<const Tile*, std::optional<Pipe>, std::optional<Pipe>>> reported;
    for (const Hazard& hazard : subject.hazards) {
        if (hasOwnRule(subject, hazard) ||
            !reported.emplace(&subject.tileOf(*hazard.second.access), hazard.first.step->pipe, hazard.second.step->pipe)
                 .second)
            continue;
        const std::string first = describe(subject, hazard.first);
        const std::string second = describe(subject, hazard.second);
        Finding& finding = subject.report(
            outcome, *hazard.second.step->operation,
            hazard.isAcrossCores
                ? phrase("In `{}`, {}, and on the other core {}. No cross-core event orders the two.",
                         subject.function.name, first, second)
                : phrase("In `{}`, {}, and then {}. Nothing orders the two.", subject.function.name, first, second),
            hazard.second.access->argument->span);
        if (hazard.isAcrossCores)
            finding.remedy = phrase(
                "Put `set_cross_core` after the write, and `wait_cross_core` before the read, each on the pipe that does it.");
        else if (subject.function.autoMutex() == false && subject.tileOf(*hazard.second.access).hasMutex)
            finding.remedy = phrase("Turn `auto_mutex` on, or put `sync_src` and `sync_dst` between the two.");
        subject.relate(finding, hazard.first.access->argument->span, phrase("The other access is here."));
    }
}

} // namespace

KernelCheck unguardedTile() {
    return {
        {.name = "unguarded-tile",
         .severity = Severity::Warning,
         .summary = phrase("Two pipes reach the same bytes, one of them writes, and nothing orders the two."),
         .reason = phrase(
             "Pipes run side by side. `auto_mutex` orders only accesses that share a mutex id on one core, and a manual sync orders only the two pipes that it names. Each pair is judged on its own, in later rounds of a loop too: a sync elsewhere excuses nothing."),
         .remedy = phrase(
             "Declare it with `pl.make_tile_group` and `mutex_ids`, or put `sync_src` and `sync_dst` between the two.")},
        checkUnguardedTile};
}

} // namespace kshelf::checks
