// The sections of the report, each as HTML without its heading. One with nothing to show is empty.
#pragma once

#include "core/review/changes/changes.h"

namespace kshelf::report {

std::string changesHtml(const Changes& changes);
std::string samplesHtml(const Catalogue& catalogue);
/// Errors first.
std::string findingsHtml(Findings findings);
std::string matrixHtml(const Catalogue& catalogue);
std::string patternsHtml(const Snapshot& snapshot);
std::string rulesHtml(const Outcomes& outcomes);

} // namespace kshelf::report
