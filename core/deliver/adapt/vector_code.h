// What in a kernel depends on the dtypes that it was written for.
#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/deliver/adapt/draft.h"

namespace kshelf::adapt {

/// Fails if the vector code would add up in a narrower dtype, or counts on the size or the range of the old one.
Result<void> checkVectorCode(const Draft& draft, const Adaptation::Pairs& dtypes);

} // namespace kshelf::adapt
