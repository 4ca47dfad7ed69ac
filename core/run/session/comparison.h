// The rule `result-mismatch`: an output against the values that were expected of it.
#pragma once

#include "core/run/session/host_tensor.h"

namespace kshelf::run {

/// An element is within it if |actual - expected| <= absolute + relative * |expected|.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
    /// One element in a hundred may be outside, by no more than this and than the largest element's tolerance.
    double stray = 0;
};

/// Those of the vendor's precision check, which a scaffold's tests use too. Other dtypes must be exact.
Tolerance toleranceOf(Dtype dtype);

struct Comparison {
    long long outside = 0;           ///< How many elements are outside the tolerance.
    double largestError = 0;         ///< Infinite where only one of the two is finite.
    std::string mismatch;            ///< The worst element, and where the bad ones lie. Empty if the output passes.
    std::vector<ElementRange> wrong; ///< Those outside the tolerance. Empty if the output passes.
};

/// The two have one shape, and are both floats or both integers. `output` says which core wrote what.
Comparison compare(const std::string& name, const HostTensor& actual, const HostTensor& expected,
                   const Tolerance& tolerance, const Output& output, const std::vector<std::string>& cores);

} // namespace kshelf::run
