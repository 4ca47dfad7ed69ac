#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// Thrown where a run cannot go on. The core that was running adds the place.
struct Halt {
    Fault fault = Fault::NotModelled;
    std::string message;
};

} // namespace kshelf::run
