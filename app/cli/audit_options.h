#pragma once

#include "app/cli/platform_option.h"
#include "core/deliver/audit/audit.h"

namespace kshelf::cli {

/// `--profile NAME`.
Option profileOption();
/// From `--profile` and `--platform`.
Result<AuditOptions> givenAuditOptions(const Arguments& arguments);

} // namespace kshelf::cli
