#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

void checkKeywordTile(const KernelSubject& subject, Outcome& outcome) {
    subject.countTraced(outcome);
    std::set<const Argument*> reported;
    for (const Hazard& hazard : subject.hazards) {
        const Touch* touch = keywordTouchOf(subject, hazard);
        if (touch == nullptr || !reported.insert(touch->access->argument).second)
            continue;
        const Touch& other = touch == &hazard.first ? hazard.second : hazard.first;
        Finding& finding =
            subject.report(outcome, *touch->step->operation,
                           phrase("`{}` is passed as `{}=`, which takes no lock, so nothing orders this and line {}.",
                                  subject.nameOf(*touch->access), touch->access->argument->keyword,
                                  subject.function.lineOf(other.step->operation->span)),
                           touch->access->argument->span);
        subject.relate(finding, other.access->argument->span, phrase("The other access is here."));
    }
}

} // namespace

const Touch* keywordTouchOf(const KernelSubject& subject, const Hazard& hazard) {
    if (hazard.isAcrossCores || subject.function.autoMutex() == false)
        return nullptr;
    for (const Touch* touch : {&hazard.first, &hazard.second}) {
        if (!touch->access->argument->keyword.empty() && subject.tileOf(*touch->access).hasMutex)
            return touch;
    }
    return nullptr;
}

KernelCheck keywordTile() {
    return {
        {.name = "keyword-tile",
         .severity = Severity::Warning,
         .summary = phrase("A group's tile is passed by keyword, so its mutex is not taken."),
         .reason = phrase(
             "`auto_mutex` locks only the tiles among an operation's positional arguments. This is reported where nothing else orders the access."),
         .remedy = phrase(
             "Pass the tile by position. Where only a keyword will do, as with `scale=`, use `sync_src` and `sync_dst`.")},
        checkKeywordTile};
}

} // namespace kshelf::checks
