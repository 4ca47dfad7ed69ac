#pragma once

#include "core/base/rule.h"
#include "core/kb/source_file.h"
#include "core/kernel/anatomy/platform.h"

namespace kshelf {

Rules tileRules();

/// The tile rules on every PyPTO-Pro kernel of these files. With a null `platform`, built-in capacities apply.
/// Files that hold no such kernel, or cannot be read, are passed over.
Outcomes checkTiles(const std::vector<SourcePtr>& files, const Platform* platform);

/// What the rules find in one kernel, whose anatomy may come from a trial.
Findings tileFindings(const std::string& path, const std::string& kernel, const Anatomy& anatomy,
                      const Platform* platform);

/// The same for a kernel as it is written. Nothing for one of another dialect.
Findings tileFindings(const std::string& path, const Kernel& kernel, const Platform* platform);

} // namespace kshelf
