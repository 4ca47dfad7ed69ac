// How an operator and its tests stand, as a word, a shape and a colour. `run` is null if the tests have not been run.
#pragma once

#include "core/deliver/workspace/standing.h"
#include "ui/widgets/badge.h"

namespace kshelf::ui {

Mark operatorMark(const OperatorStatus& op, const TestRun* run);
Mark testsMark(const OperatorStatus& op, const TestRun* run);

} // namespace kshelf::ui
