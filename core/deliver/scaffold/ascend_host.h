// Generates the host code of an Ascend C launch-verification package.
#pragma once

#include "core/deliver/scaffold/ascend_settings.h"
#include "core/deliver/scaffold/dialects.h"

namespace kshelf::scaffold {

/// The `reference` and `main` of a launch-verification package. `tilingFunctions` are those that were copied.
std::string ascendHostCode(const Kernel& kernel, const std::string& name, const Strings& tilingFunctions,
                           const DynamicUb& dynamicUb, Strings& gaps);
bool isTilingParameter(const Parameter& parameter);

} // namespace kshelf::scaffold
