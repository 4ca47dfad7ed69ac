// Which of a file's own launches a dry run follows, where its request leaves something out.
#pragma once

#include "core/ir/host/tested_launches.h"
#include "core/run/session/open_shapes.h"

namespace kshelf::run {

bool hasShapes(const ir::TestedLaunch& launch, const KnownShapes& shapes);

/// One with the same shapes is the best guide. Otherwise the most cores show the most races.
/// Null if none shows its core count.
const ir::TestedLaunch* launchForCores(const std::vector<ir::TestedLaunch>& launches, const KnownShapes& shapes);

/// The first that agrees with most of the given shapes, and shows most of the others. Null if there is none.
const ir::TestedLaunch* launchForShapes(const std::vector<ir::TestedLaunch>& launches, const KnownShapes& given);

} // namespace kshelf::run
