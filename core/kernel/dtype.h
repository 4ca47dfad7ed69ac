#pragma once

#include "core/base/text.h"

namespace kshelf {

/// "fp32" for `float32`, `pl.DT_FP32` or `torch.float32`. Empty for a word that is no known dtype.
std::string knownDtype(std::string_view spelling);

/// The known name, else the spelling in lower case: a knowledge base may be newer than our table.
std::string dtypeName(std::string_view spelling);

/// The width of a known dtype; else 0.
int dtypeBits(std::string_view name);
/// The dtypes in free text such as "fp32→int8" or "fp16 in, fp32 out".
Strings dtypesIn(std::string_view text);

} // namespace kshelf
