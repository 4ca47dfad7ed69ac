// The inputs of a run that was given none.
#pragma once

#include "core/run/session/host_tensor.h"

namespace kshelf::run {

/// Floats are close to standard normal, and never beyond 3.7. Integers are 0 to 7, so most serve as indices too.
/// Each value depends only on the seed, the stream and its place.
void fillRandomly(HostTensor& tensor, std::uint64_t seed, std::uint64_t stream);

} // namespace kshelf::run
