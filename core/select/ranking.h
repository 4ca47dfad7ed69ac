// Puts the kernels that match a query in order, best first.
#pragma once

#include "core/select/selection.h"

namespace kshelf {

/// Gives each kernel its fit, if that is known, and sorts the kernels of each file, and the files by their best.
/// The order is by fit, then by how well the words match, then by state; a mere mention in a comment comes last.
/// With neither words nor fits, the files keep the order that they have.
std::vector<Match> ranked(std::vector<Match> matches, const KnownFits& fits = {});

/// The kernels of all those files in that order, where a file's own need not stay together.
std::vector<std::pair<const Sample*, const KernelMatch*>> bestFirst(const std::vector<Match>& matches);

std::vector<FitSubject> fitSubjectsOf(const std::vector<Match>& matches);

} // namespace kshelf
