// Finds a module's wrappers and launches, and follows each with the evaluator.
#pragma once

#include "core/checks/wrapper/trace.h"

namespace kshelf::python {
class SemanticModel;
}

namespace kshelf::audit {

/// The functions named `<op>_wrapper`, less the decorators and helpers that only have such a name.
std::vector<Trace> traceWrappers(const python::SemanticModel& model);

/// Every launch in the module's own statements and in any of its functions.
std::vector<Launch> traceLaunches(const python::SemanticModel& model);

} // namespace kshelf::audit
