// What a member of `pl.RoundMode` means.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// From the `mode` argument of a conversion, or else from the member called `otherwise`.
Rounding roundingOf(Step& step, std::string_view otherwise, Dtype from, Dtype to);

} // namespace kshelf::run
