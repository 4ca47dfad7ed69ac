// What a wrapper's own checks and allocations say about the tensors that it passes to a kernel.
#pragma once

#include "core/checks/wrapper/trace.h"
#include "core/ir/host/host_domain.h"

#include <functional>
#include <map>

namespace kshelf::audit {

/// Gives the site of a span inside an inlined call.
using SiteMaker = std::function<Site(Span span, std::optional<std::size_t> call)>;

/// By a launch's operation, then by the kernel's parameter.
using PassedTensors = std::map<std::size_t, std::vector<TensorClaims>>;

/// Only what holds on every path to the launch is given.
PassedTensors passedTensorsOf(const ir::Block& body, const ir::Evaluator& evaluator, const ir::HostDomain& host,
                              const SiteMaker& siteOf);

} // namespace kshelf::audit
