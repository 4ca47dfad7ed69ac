#pragma once

#include "core/deliver/scaffold/dialects.h"

namespace kshelf::scaffold {

/// The `reference` and `main` of a launch-verification package. `tilingFunctions` are those that were copied.
std::string ascendHostCode(const Kernel& kernel, const std::string& name, const Strings& tilingFunctions,
                           Strings& gaps);
bool isTilingParameter(const Parameter& parameter);

} // namespace kshelf::scaffold
