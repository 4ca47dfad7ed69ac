#pragma once

#include "app/cli/command.h"
#include "core/ir/target.h"

#include <memory>

namespace kshelf::cli {

/// `--platform INI`.
Option platformOption();
/// Null if the option is not given.
Result<std::shared_ptr<const ir::Target>> givenPlatform(const Arguments& arguments);

} // namespace kshelf::cli
