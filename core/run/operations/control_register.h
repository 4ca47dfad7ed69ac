// The saturation flags of the control register.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// What the kernel last gave `set_saturation_flag` for that member of `pl.SaturationFlagMode`, if anything.
std::optional<bool> chosenSaturation(Step& step, std::string_view mode);

} // namespace kshelf::run
