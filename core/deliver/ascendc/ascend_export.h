// Takes one Ascend C kernel out of its file, and says what was left out and what to watch for.
#pragma once

#include "core/deliver/ascendc/needs.h"
#include "core/deliver/extraction.h"
#include "core/select/sample.h"

namespace kshelf {

/// The sample with its local headers. Those of a shelf are read through its snapshot, and so never from outside it.
Result<Program> programOf(const Sample& sample);
/// The `CMakeLists.txt` beside the sample, without its comments. Empty if there is none.
std::string buildFileOf(const Sample& sample);

/// Macros that the kept code uses and only the sample's build defines.
Strings buildMacrosOf(const Sample& sample, const Needs& needs);

Result<Extraction> extractAscendKernel(const Sample& sample, const Kernel& kernel, const std::string& name);
/// For a scaffold, whose needs may include host code, and which gives an untyped entry its type.
Result<Extraction> extractAscendKernel(const Sample& sample, const Kernel& kernel, const std::string& name,
                                       const Program& program, const Needs& needs);

/// Says that an entry marked only `__aicore__` may not build.
std::string untypedEntryWarning(const std::string& kernel);

} // namespace kshelf
