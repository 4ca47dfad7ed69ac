// A kernel may run clean and still leave input out, or scale it wrongly. Only its shape conditions know of that.
#pragma once

#include "core/run/session/session.h"

namespace kshelf::run {

/// Those of the variant that ran, which the shapes of its inputs break.
std::vector<ShapeCondition> brokenConditionsOf(const Session& session);

} // namespace kshelf::run
