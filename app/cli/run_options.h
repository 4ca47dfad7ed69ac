#pragma once

#include "app/cli/command.h"
#include "core/run/session/request.h"

namespace kshelf::cli {

/// The flags that make up a dry run's request.
std::vector<Option> runOptions();
/// It has no path, no overrides and no target.
Result<run::Request> givenRequest(const Arguments& arguments);

} // namespace kshelf::cli
