#pragma once

#include "core/kernel/kernel_file.h"

namespace kshelf {

/// The items of a list of parameters or of template parameters. The type is the `annotation`.
/// Where `#if` offers a choice, the first branch counts.
std::vector<Parameter> ascendParameters(std::string_view list);

/// The type as the host spells it: "float*" for `__gm__ float* __restrict`, "uint8_t*" for `GM_ADDR`.
std::string hostTypeOf(std::string_view type);
/// What a pointer's host type points to, without `const`.
std::string pointeeOf(std::string_view hostType);

} // namespace kshelf
