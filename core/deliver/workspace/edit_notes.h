// An export is there to be edited, so a reader is not shown that as a rule that failed.
#pragma once

#include "core/base/rule.h"

namespace kshelf {

inline bool isEditNote(const Finding& finding) {
    return finding.rule == "export-edited";
}

inline Outcomes withoutEditNotes(Outcomes outcomes) {
    for (Outcome& outcome : outcomes)
        std::erase_if(outcome.findings, isEditNote);
    return outcomes;
}

} // namespace kshelf
