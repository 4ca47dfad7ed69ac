// Reads the IR of one call of host code into the facts that the wrapper rules judge.
#pragma once

#include "core/checks/wrapper/trace.h"
#include "core/ir/host/host_domain.h"

namespace kshelf::audit {

/// `result` is what the call returned, frozen. `trace` has the wrapper's name and site.
void traceRun(const ir::Evaluator& evaluator, const ir::HostDomain& host, const ir::Evaluator::Run& run,
              ir::Value result, Trace& trace);

} // namespace kshelf::audit
