// The rule against a sample's claim in a copy. It stands beside the export, whose reading of claims it shares.
#pragma once

#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {

WrapperCheck inheritedClaim();

} // namespace kshelf::audit
