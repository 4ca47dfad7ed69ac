// The files that a request asks for: tensors as `.npy`, and the trace.
#pragma once

#include "core/run/session/session.h"

namespace kshelf::run {

/// To call before the run, so that none is wasted. It refuses a name that is taken, unless the request replaces files.
Result<void> checkFilesToSave(const Request& request);

/// All are written, or none. Tensors are left out unless the session has results. It gives the paths that it wrote.
Result<Strings> saveFiles(const Session& session, const Request& request);

} // namespace kshelf::run
