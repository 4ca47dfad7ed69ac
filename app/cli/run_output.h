#pragma once

#include "app/cli/command.h"
#include "core/run/session/session.h"

namespace kshelf::cli {

/// Prints in the format asked for, and gives the exit status: `Done` only for a clean run.
/// The request's path starts at `folder`.
Exit printSession(const run::Session& session, const run::Request& request, const std::string& folder,
                  const Arguments& arguments, Console& console);

} // namespace kshelf::cli
