#pragma once

#include "core/deliver/ascendc/needs.h"
#include "core/deliver/extraction.h"
#include "core/select/sample.h"

namespace kshelf {

/// The sample with its local headers. Those of a shelf are read through its snapshot, and so never from outside it.
Program programOf(const Sample& sample);

/// Macros that the kept code uses and only the sample's build defines.
Strings buildMacrosOf(const Sample& sample, const Program& program, const Needs& needs);

/// `hostRoots` are as for `needsOf`.
Result<Extraction> extractAscendKernel(const Sample& sample, const Program& program, const Kernel& kernel,
                                       const std::string& name, const std::vector<std::size_t>& hostRoots = {});

/// Says that an entry marked only `__aicore__` may not build.
std::string untypedEntryWarning(const std::string& kernel);

} // namespace kshelf
