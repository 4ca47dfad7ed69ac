#include "core/base/phrase.h"
#include "core/checks/tiles/tile_subject.h"

namespace kshelf {
namespace {

constexpr long long highestMutexId = 31;
constexpr long long highestEventId = 15;

void run(const TileSubject& subject, Outcome& outcome) {
    for (const SyncId& id : subject.anatomy.syncIds) {
        ++outcome.examined;
        const long long highest = id.isMutex ? highestMutexId : highestEventId;
        if (id.value >= 0 && id.value <= highest)
            continue;
        outcome.report(
            subject.path, id.line, id.column,
            id.isMutex
                ? phrase("`{}` uses mutex id {}, but these run from 0 to {}.", subject.kernel, id.value, highest)
                : phrase("`{}` uses event id {}, but these run from 0 to {}.", subject.kernel, id.value, highest));
    }
}

} // namespace

Check<TileSubject> mutexRange() {
    return {
        {.name = "mutex-range",
         .severity = Severity::Error,
         .summary = phrase("A mutex id or an event id is out of range."),
         .reason = phrase(
             "A core has mutex ids 0 to 31 and event ids 0 to 15. An id that is known only at run time is not examined."),
         .remedy = phrase("Use a free id within the range.")},
        run};
}

} // namespace kshelf
