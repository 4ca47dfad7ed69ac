#pragma once

#include "core/select/catalogue.h"
#include "core/select/known_fits.h"
#include "core/select/request.h"

namespace kshelf {

/// A kernel of one of a request's topologies, with how its evidence falls short of the request.
struct RoutedKernel {
    const Sample* sample = nullptr;
    const Kernel* kernel = nullptr; ///< Null for a sample in which none could be read.
    State state = State::Unindexed;
    Strings gaps;
    std::optional<ShapeFit> fit; ///< None until `ranked` is given it.
};

using RoutedKernels = std::vector<RoutedKernel>;

/// The nearest first.
RoutedKernels kernelsFor(const Catalogue& catalogue, const Request& request);
std::vector<FitSubject> fitSubjectsOf(const RoutedKernels& kernels);
/// Gives each its fit, if that is known. The best fit comes first, and among equals the nearest.
RoutedKernels ranked(RoutedKernels kernels, const KnownFits& fits);
/// The kernels of each sample, the samples in the order of their first.
std::vector<RoutedKernels> bySample(const RoutedKernels& kernels);

/// Whether a kernel has no gap and, if there is a shape, fits it.
bool isCovered(const RoutedKernels& kernels, const Extents& shape = {});
/// Says plainly whether a validated sample covers the request.
std::string describeCoverage(const RoutedKernels& kernels, const Extents& shape = {});

} // namespace kshelf
