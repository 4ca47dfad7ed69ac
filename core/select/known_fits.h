// The fits of many kernels to one shape.
#pragma once

#include "core/select/fit.h"
#include "core/select/sample.h"

#include <unordered_map>

namespace kshelf {

using Extents = std::vector<long long>;

/// "64x512". Spaces, `×`, commas and brackets are understood too. An empty text gives an empty shape.
Result<Extents> readShape(std::string_view text);
/// "64x512".
std::string writeShape(const Extents& shape);

/// As on a badge.
std::string fitTitle(Fit fit);

/// A kernel whose fit is wanted. It may outlive its catalogue.
struct FitSubject {
    FitSubject(const Sample& sample, const Kernel& wanted);

    SourcePtr source;
    const Kernel* kernel;
    std::string key; ///< The same for the same kernel in the same text, whichever reading or shelf that comes from.
};

/// By the key of each subject.
using KnownFits = std::unordered_map<std::string, ShapeFit>;

std::optional<ShapeFit> knownFitOf(const KnownFits& fits, const Sample& sample, const Kernel& kernel);
/// Lower is better. A fit that is not known yet comes last.
int fitRank(const std::optional<ShapeFit>& fit);

/// Works them out on all cores. None for an empty shape.
KnownFits fitsOf(const std::vector<FitSubject>& subjects, const Extents& shape, const ir::Target* platform = nullptr);

/// "Kernels at 64x512: 3 fit, 1 with caution, 2 fail", and how many are not known yet.
std::string summariseFits(const std::vector<FitSubject>& subjects, const KnownFits& fits, const Extents& shape);

} // namespace kshelf
