// What a dry run is given: a kernel as its file has it, or as an adaptation rewrote it.
#pragma once

#include "core/kb/source_file.h"
#include "core/run/session/session.h"

namespace kshelf {

struct Adapted;

struct Trial {
    SourcePtr source;
    const Kernel* kernel = nullptr;
    ir::Overrides overrides; ///< The values that `source` cannot hold.

    static Trial of(const Adapted& adapted);
    /// The request's path and overrides are the trial's.
    Result<run::Session> dryRun(run::Request request, Progress* progress) const;
};

} // namespace kshelf
