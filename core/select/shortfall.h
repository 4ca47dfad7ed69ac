#pragma once

#include "core/select/catalogue.h"
#include "core/select/request.h"

namespace kshelf {

/// A sample that fits a request's topologies, with how its evidence falls short of the request.
struct RoutedSample {
    const Sample* sample = nullptr;
    const Kernel* kernel = nullptr; ///< The one that comes nearest. Null if none could be read.
    State state = State::Unindexed; ///< Of that kernel.
    Strings gaps;
};

/// The nearest first.
std::vector<RoutedSample> samplesFor(const Catalogue& catalogue, const Request& request);
bool isCovered(const std::vector<RoutedSample>& samples);
/// Says plainly whether a validated sample covers the request.
std::string describeCoverage(const std::vector<RoutedSample>& samples);

} // namespace kshelf
