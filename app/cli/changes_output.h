// Prints what a branch changes, for `check --base` and `report --base`.
#pragma once

#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/review/changes/changes.h"

namespace kshelf::cli {

Option baseOption();
Json changesJson(const Changes& changes);
/// All but the findings, which are printed with the others.
void printChanges(const Changes& changes, Console& console);

} // namespace kshelf::cli
