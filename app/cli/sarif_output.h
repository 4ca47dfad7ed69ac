#pragma once

#include "core/base/data.h"
#include "core/base/rule.h"

namespace kshelf::cli {

/// A SARIF 2.1.0 log. A finding's path with `prefix` before it is relative to the absolute folder `root`.
Data sarifOf(const Outcomes& outcomes, const std::string& root, const std::string& prefix);

} // namespace kshelf::cli
