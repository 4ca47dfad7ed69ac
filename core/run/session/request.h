// What a user asks of a dry run. Whatever it leaves out is derived, or else is an error that says what to pass.
#pragma once

#include "core/ir/lower.h"
#include "core/run/session/host_tensor.h"

namespace kshelf::run {

/// By a parameter's name.
using Texts = std::map<std::string, std::string>;

struct Request {
    std::string path; ///< Of the kernel's file, for findings.
    Texts shapes;     ///< "64x512".
    Texts dtypes;     ///< Of what a pointer points to, where its annotation does not say.
    /// Of scalars, of fields such as "tiling.rows", of the tiling key and of `datatype=` names. A tensor may be "None".
    Texts values;
    Texts inputs;            ///< Paths of `.npy` files.
    Texts expected;          ///< Likewise.
    Texts outputs;           ///< Likewise, to write.
    std::string trace;       ///< Where to write it. Empty for nowhere.
    bool showsTrace = false; ///< The caller shows it, and would rather have a part than end the run.
    bool replacesFiles = false;
    bool needsValues = true; ///< As in a `Launch`.
    ir::Overrides overrides;
    std::optional<long long> cores;
    std::uint64_t seed = 0;
    /// With either of these two, every element must be within the tolerance.
    std::optional<double> relativeTolerance;
    std::optional<double> absoluteTolerance;
    const ir::Target* target = nullptr;
    std::optional<long long> mostSteps; ///< By default it grows with the tensors.
    long long mostBytes = 4LL << 30;    ///< Of all tensors together.
};

} // namespace kshelf::run
