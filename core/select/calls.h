// The `calls:` term of a query.
#pragma once

#include "core/select/catalogue.h"

namespace kshelf {

/// Whether the kernel or a helper of it calls one of `names`, a list with commas. A name may end in `*`.
/// Nothing if that is unknown: the kernel has no IR, or code that could not be followed may hold the call.
std::optional<bool> callsOneOf(const Sample& sample, const Kernel& kernel, std::string_view names);

/// Names the first that is no operation, with the nearest that are.
std::optional<Error> unknownCallIn(std::string_view names, const Catalogue& catalogue);

} // namespace kshelf
