// Whether a kernel works at a requested shape. It says nothing of the kernel's evidence.
#pragma once

#include "core/base/work.h"
#include "core/ir/target.h"
#include "core/kb/source_file.h"

namespace kshelf {

/// Best first.
enum class Fit { Fits, Caution, Fails, Unknown };

/// As in JSON: "fits".
const char* fitName(Fit fit);

struct ShapeFit {
    Fit fit = Fit::Unknown;
    std::string reason; ///< One or two sentences, for a person.
    int line = 0;       ///< Of the code that the reason is about, or 0.
};

/// `shape` is that of the kernel's first input. It takes as long as a dry run without arithmetic, and any number of
/// threads may call it at once. If `progress` is cancelled, the result means nothing.
/// Without a `platform`, the built-in capacities apply.
ShapeFit fitOf(const SourceFile& source, const Kernel& kernel, const std::vector<long long>& shape,
               const ir::Target* platform = nullptr, Progress* progress = nullptr);

} // namespace kshelf
