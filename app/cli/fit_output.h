// `--shape` of `list` and `route`, and a fit as text and as JSON.
#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/base/json.h"
#include "core/select/known_fits.h"

namespace kshelf::cli {

Option shapeOption();
Styled fitWord(const ShapeFit& fit);
/// The reason, with its line.
std::string fitReason(const ShapeFit& fit);
/// One of `kernels`: which it is, its state, and its fit if it has one.
Json rankedKernelJson(const Sample& sample, const Kernel& kernel, State state, const std::optional<ShapeFit>& fit);

} // namespace kshelf::cli
